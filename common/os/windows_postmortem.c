#include "os/postmortem.h"

#include <stdio.h>
#include <string.h>

#include "os/windows_api.h"

enum { PAGE_BYTES = 4096 };

static char *library_name;
static size_t library_name_size;
static LPTOP_LEVEL_EXCEPTION_FILTER earlier_filter;

int os_shared_page(void) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE page =
        CreateFileMappingA(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE, 0, PAGE_BYTES, NULL);
    return page ? descriptor_of(page) : -1;
}

void *os_map_page(int descriptor) {
    return MapViewOfFile(handle_of(descriptor), FILE_MAP_WRITE, 0, 0, PAGE_BYTES);
}

void os_unmap_page(void *page) {
    UnmapViewOfFile(page);
}

static LONG WINAPI name_library(EXCEPTION_POINTERS *exception) {
    HMODULE module = NULL;
    char path[4 * KIB] = "";
    if (GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                           exception->ExceptionRecord->ExceptionAddress, &module) &&
        GetModuleFileNameA(module, path, sizeof path) && strrchr(path, '\\')) {
        const char *const name = strrchr(path, '\\') + 1;
        snprintf(library_name, library_name_size, "%s", name);
    }
    return earlier_filter ? earlier_filter(exception) : EXCEPTION_EXECUTE_HANDLER;
}

void os_name_crashing_library(char *name, size_t size) {
    library_name = name;
    library_name_size = size;
    earlier_filter = SetUnhandledExceptionFilter(name_library);
}
