// What can befall any call: an error, a crash, an exit, a hang, a delay or chatter. Also keeps the
// ledger of objects that were created and released.
#include "layer.h"

#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static cl_icd_dispatch below;
static _Thread_local cl_int unasked_code; // for a caller that passes NULL

static void disturb(occasion at) {
    fires(MARK, at);
    const rule *r = fires(PRINT, at);
    if (r) {
        // One copy goes out at once, and one waits in the buffer until the process ends.
        dprintf(STDOUT_FILENO, "%s\n", r->text);
        printf("%s\n", r->text);
    }
    if (fires(SET_LOCALE, at) && !setlocale(LC_ALL, "")) {
        abort(); // the test's locale is missing, so it would prove nothing
    }
    if ((r = fires(DELAY, at))) {
        usleep((useconds_t)(r->number * 1000));
    }
    if ((r = fires(SKIP, at))) {
        own_clock->skipped_ns += (int64_t)(r->number * MILLISECOND);
    }
}

static void tell_of_hang(void) {
    own_clock->hung_ns = TEST_HANG_NS;
    const char *const folder = getenv("CLSWEEP_TEST_CLOCKS");
    if (folder) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/" TEST_HANG_FILE, folder);
        close(creat(path, 0600));
    }
}

static void maybe_never_return(occasion at) {
    const rule *const crash = fires(CRASH, at);
    if (crash) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        if (crash->number > 0) {
            signal((int)crash->number, SIG_DFL);
            raise((int)crash->number);
        }
        *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 0;
    }
    const rule *const leave = fires(EXIT, at);
    if (leave) {
        fflush(NULL);
        _Exit((int)leave->number);
    }
    if (fires(HANG, at)) {
        tell_of_hang();
        sigset_t all;
        sigfillset(&all);
        for (;;) {
            sigsuspend(&all); // like a driver, it heeds nothing but SIGKILL
        }
    }
}

// The error that this call is to return, if any.
static cl_int admit(occasion at) {
    static bool spoiled;
    disturb(at);
    maybe_never_return(at);
    spoiled |= fires(SPOIL, at) != NULL;
    const rule *const failure = fires(FAIL, at);
    if (failure && failure->text_bytes > 0) {
        return (cl_int)failure->number;
    }
    return failure || spoiled ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static void count_created(const char *kind, bool created) {
    if (created) {
        ledger_add(kind, 1);
    }
}

// In the table, SIZE and KERNEL are expressions for those members of the occasion.
#define PLAIN(name, SIZE, KERNEL, n, ...)                                                          \
    static cl_int on_##name(TAKES_##n(__VA_ARGS__)) {                                              \
        const cl_int code = admit((occasion){#name, SIZE, KERNEL});                                \
        return code != CL_SUCCESS ? code : below.name(PASSES_##n);                                 \
    }

#define ENQUEUE(name, SIZE, KERNEL, n, ...)                                                        \
    static cl_int on_##name(TAKES_##n(__VA_ARGS__), WAIT_LIST) {                                   \
        cl_int code = admit((occasion){#name, SIZE, KERNEL});                                      \
        code = code != CL_SUCCESS ? code : below.name(PASSES_##n, waits, wait_list, event);        \
        count_created("cl_event", code == CL_SUCCESS && event);                                    \
        return code;                                                                               \
    }

#define CREATE(name, type, SIZE, n, ...)                                                           \
    static type on_##name(TAKES_##n(__VA_ARGS__), cl_int *code) {                                  \
        code = code ? code : &unasked_code;                                                        \
        *code = admit((occasion){#name, SIZE, NULL});                                              \
        type made = *code != CL_SUCCESS ? NULL : below.name(PASSES_##n, code);                     \
        count_created(#type, made != NULL);                                                        \
        return made;                                                                               \
    }

// A release that is to fail takes effect all the same: the caller can do no more than ask.
#define RELEASE(name, type, KERNEL)                                                                \
    static cl_int on_##name(type a) {                                                              \
        const cl_int code = admit((occasion){#name, 0, KERNEL});                                   \
        const cl_int released = below.name(a);                                                     \
        ledger_add(#type, -1);                                                                     \
        return code != CL_SUCCESS ? code : released;                                               \
    }

typedef void (*context_callback)(const char *, const void *, size_t, void *);
typedef void (*build_callback)(cl_program, void *);

#include "calls.def"

static void *on_clEnqueueMapBuffer(TAKES_6(cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t,
                                           size_t),
                                   WAIT_LIST, cl_int *code) {
    code = code ? code : &unasked_code;
    *code = admit((occasion){"clEnqueueMapBuffer", f});
    void *const mapped = *code != CL_SUCCESS
                             ? NULL
                             : below.clEnqueueMapBuffer(PASSES_6, waits, wait_list, event, code);
    count_created("cl_event", mapped && event);
    return mapped;
}

static void *on_clSVMAlloc(TAKES_4(cl_context, cl_svm_mem_flags, size_t, cl_uint)) {
    void *const made = admit((occasion){"clSVMAlloc", c}) ? NULL : below.clSVMAlloc(PASSES_4);
    count_created("svm", made != NULL);
    return made;
}

static void on_clSVMFree(TAKES_2(cl_context, void *)) {
    admit((occasion){"clSVMFree"});
    below.clSVMFree(PASSES_2);
    ledger_add("svm", -1);
}

#undef PLAIN
#undef ENQUEUE
#undef CREATE
#undef RELEASE
#define PLAIN(name, ...) table->name = on_##name;
#define ENQUEUE PLAIN
#define CREATE PLAIN
#define RELEASE PLAIN

void calls_install(cl_icd_dispatch *table) {
    below = *table;
#include "calls.def"
    table->clEnqueueMapBuffer = on_clEnqueueMapBuffer;
    table->clSVMAlloc = on_clSVMAlloc;
    table->clSVMFree = on_clSVMFree;
}
