#include <stdlib.h>

#include "os/windows_api.h"

int64_t os_now_ns(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return ticks.QuadPart / per_second.QuadPart * SECOND +
           ticks.QuadPart % per_second.QuadPart * SECOND / per_second.QuadPart;
}

uint64_t os_random(void) {
    unsigned halves[2] = {0};
    rand_s(&halves[0]);
    rand_s(&halves[1]);
    return (uint64_t)halves[0] << 32 | halves[1];
}

void os_host_name(text *out) {
    char name[256] = "";
    DWORD size = sizeof name;
    GetComputerNameExA(ComputerNameDnsHostname, name, &size);
    text_add(out, name);
}

os_function os_loaded_function(const char *library, const char *name) {
    return (os_function)GetProcAddress(GetModuleHandleA(library), name);
}

os_function os_nvml_function(const char *name) {
    HMODULE library = LoadLibraryExA("nvml.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    return library ? (os_function)GetProcAddress(library, name) : NULL;
}

void os_description(text *out) {
    const char *(*const wine_version)(void) =
        (const char *(*)(void))os_loaded_function("ntdll", "wine_get_version");
    if (wine_version) {
        text_printf(out, "Wine %s, ", wine_version());
    }
    OSVERSIONINFOA version = {.dwOSVersionInfoSize = sizeof version};
    GetVersionExA(&version); // true, because the manifest names Windows 10
    text_printf(out, "Windows %lu.%lu.%lu x86_64", version.dwMajorVersion, version.dwMinorVersion,
                version.dwBuildNumber);
}

void os_cpu_name(text *out) {
    char name[256];
    DWORD size = sizeof name;
    const LSTATUS error =
        RegGetValueA(HKEY_LOCAL_MACHINE, "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                     "ProcessorNameString", RRF_RT_REG_SZ, NULL, name, &size);
    text_add_line(out, error ? "x86_64 CPU" : name);
}

int64_t os_cache_bytes(void) {
    DWORD bytes = 0;
    GetLogicalProcessorInformation(NULL, &bytes);
    SYSTEM_LOGICAL_PROCESSOR_INFORMATION *const parts = allocate(bytes, 1);
    const size_t count = GetLogicalProcessorInformation(parts, &bytes) ? bytes / sizeof *parts : 0;
    int64_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        if (parts[i].Relationship == RelationCache) {
            largest = MAX(largest, (int64_t)parts[i].Cache.Size);
        }
    }
    free(parts);
    return largest;
}

int64_t os_processor_count(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    // A mask covers one group of 64 processors.
    return allowed == all ? (int64_t)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS)
                          : __builtin_popcountll(allowed);
}

int64_t os_available_memory_bytes(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return GlobalMemoryStatusEx(&memory)
               ? (int64_t)MIN(memory.ullAvailPhys, memory.ullAvailPageFile)
               : INT64_MAX;
}

void *os_map_memory(size_t bytes) {
    void *const memory = VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    return succeeded(memory != NULL) ? memory : NULL;
}

void os_unmap_memory(void *memory, size_t bytes) {
    (void)bytes;
    VirtualFree(memory, 0, MEM_RELEASE);
}

void os_return_freed_memory(void) {
    HeapCompact(GetProcessHeap(), 0);
}
