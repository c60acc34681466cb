#include "os/postmortem.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <execinfo.h>
#else // musl cannot walk the stack, so a crash names no library there
#define backtrace(frames, most) ((void)(frames), 0)
#endif

#include "os/os.h"

enum { PAGE_BYTES = 4096, MOST_FRAMES = 16 };

static char *library_name;
static size_t library_name_size;

int os_shared_page(void) {
    const int descriptor = memfd_create("clsweep", 0);
    if (descriptor >= 0 && ftruncate(descriptor, PAGE_BYTES) != 0) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

void *os_map_page(int descriptor) {
    void *const page = mmap(NULL, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return page == MAP_FAILED ? NULL : page;
}

void os_unmap_page(void *page) {
    munmap(page, PAGE_BYTES);
}

// The stack holds this handler, the C library's return from it, and then the code that crashed. If
// that is the C library too, as in memcpy or abort, its caller is to blame. These calls are not
// safe in a handler, but the process is lost anyway, and the supervisor does not wait for ever.
static void name_library(int signal_number) {
    void *frames[MOST_FRAMES];
    const int count = backtrace(frames, MOST_FRAMES);
    bool past_handler = false;
    Dl_info place;
    for (int i = 0; i < count && dladdr(frames[i], &place); i++) {
        const char *const name = place.dli_fname + os_folder_length(place.dli_fname);
        const bool in_libc =
            strncmp(name, "libc.so", 7) == 0 || strncmp(name, "libpthread", 10) == 0;
        if (past_handler && !in_libc) {
            strncpy(library_name, name, library_name_size - 1);
            break;
        }
        past_handler |= in_libc;
    }
    raise(signal_number);
}

void os_name_crashing_library(char *name, size_t size) {
    static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    library_name = name;
    library_name_size = size;
    (void)backtrace(&(void *){NULL}, 1); // loads the unwinder now, while the heap is sound
    const struct sigaction once = {.sa_handler = name_library, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++) {
        sigaction(CRASHES[i], &once, NULL);
    }
}
