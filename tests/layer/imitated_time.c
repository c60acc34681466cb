// A device whose speed does not depend on what else the machine is doing. Under `slowdown`, each
// command runs at once, and its stamps and the process's own clock then say how long it would have
// taken. A watchdog fails the commands that take too long.
#include "layer.h"

#include <sched.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Any command takes the first. Before its slowdown, a transfer moves BYTES_PER_NS.
#define LEAST_COMMAND_NS (2 * MICROSECOND)
#define LAUNCH_NS (10 * MICROSECOND)
enum { BYTES_PER_NS = 20 };

static cl_icd_dispatch below;
static int64_t stuck_ns; // of a command that the watchdog stops, which the next wait spends

typedef struct {
    cl_event event;
    int64_t start_ns, end_ns;
} stamps;
static void *all_stamps; // a tree, by event

typedef struct {
    occasion at;
    cl_command_queue queue;
    const rule *slowdown;
    int64_t enqueued_ns;
    _Atomic int64_t began_cpu_ns, ended_cpu_ns; // of a kernel
} command;

static int64_t read_clock(clockid_t which) {
    struct timespec now;
    clock_gettime(which, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

static int64_t imitated_now_ns(void) {
    return read_clock(CLOCK_MONOTONIC) + own_clock->skipped_ns;
}

static int by_event(const void *a, const void *b) {
    return ORDER((uintptr_t)((const stamps *)a)->event, (uintptr_t)((const stamps *)b)->event);
}

static void keep_stamps(stamps given) {
    stamps **kept = tfind(&given, &all_stamps, by_event);
    if (!kept) {
        kept = tsearch(memcpy(malloc(sizeof given), &given, sizeof given), &all_stamps, by_event);
    }
    **kept = given;
}

static cl_int read_stamp(cl_event event, cl_profiling_info name, size_t capacity, void *value,
                         size_t *size_out) {
    stamps *const *const kept = tfind(&(stamps){.event = event}, &all_stamps, by_event);
    if (!kept) {
        return below.clGetEventProfilingInfo(event, name, capacity, value, size_out);
    }
    const int64_t stamp = name == CL_PROFILING_COMMAND_END     ? (*kept)->end_ns
                          : name == CL_PROFILING_COMMAND_START ? (*kept)->start_ns
                                                               : (*kept)->start_ns - LAUNCH_NS;
    return answer(&stamp, sizeof stamp, capacity, value, size_out);
}

static command begin(occasion at, cl_command_queue queue) {
    return (command){.at = at,
                     .queue = queue,
                     .slowdown = fires(SLOWDOWN, at),
                     .enqueued_ns = imitated_now_ns()};
}

static int64_t duration_ns(const command *c) {
    const rule *const given = fires(TAKES, c->at);
    const int64_t moved_bytes = strstr(c->at.call, "Map") ? 0 : (int64_t)c->at.size;
    const int64_t work_ns =
        c->at.kernel ? c->ended_cpu_ns - c->began_cpu_ns : moved_bytes / BYTES_PER_NS;
    return given ? (int64_t)(given->number * MILLISECOND)
                 : LEAST_COMMAND_NS + (int64_t)((double)work_ns * c->slowdown->number);
}

static cl_int end(const command *c, cl_event *event, cl_int code) {
    if (!c->slowdown || code != CL_SUCCESS) {
        return code;
    }
    driver.clFinish(c->queue);
    int64_t lasted_ns = duration_ns(c);
    const rule *const watchdog = fires(WATCHDOG, c->at);
    if (watchdog && (double)lasted_ns > watchdog->number * MILLISECOND) {
        record_reset(c->at, lasted_ns);
        stuck_ns = (int64_t)(watchdog->number * MILLISECOND);
        lasted_ns = 0;
        if (event) {
            driver.clReleaseEvent(*event);
            enqueue_failure(c->queue, event);
        }
    }
    const int64_t start_ns = c->enqueued_ns + LAUNCH_NS;
    if (event) {
        keep_stamps(
            (stamps){.event = *event, .start_ns = start_ns, .end_ns = start_ns + lasted_ns});
    }
    own_clock->skipped_ns = start_ns + lasted_ns - read_clock(CLOCK_MONOTONIC);
    return CL_SUCCESS;
}

static cl_int after_wait(cl_int code) {
    const bool was_reset = stuck_ns > 0;
    own_clock->skipped_ns += stuck_ns;
    stuck_ns = 0;
    return was_reset && code == CL_SUCCESS ? CL_OUT_OF_RESOURCES : code;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events) {
    return after_wait(below.clWaitForEvents(count, events));
}

static cl_int finish(cl_command_queue queue) {
    return after_wait(below.clFinish(queue));
}

static void note_cpu_time(cl_event event, cl_int status, void *place) {
    (void)event;
    (void)status;
    *(_Atomic int64_t *)place = read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

// PoCL compiles at a first launch, before the kernel counts as running. A gate holds the kernel
// back until the callbacks are there to see that moment.
static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *origin, const size_t *global, const size_t *local, cl_uint waits,
                     const cl_event *wait_list, cl_event *event) {
    command c = begin((occasion){"clEnqueueNDRangeKernel", global[0], kernel}, queue);
    if (!c.slowdown) {
        return below.clEnqueueNDRangeKernel(queue, kernel, dimensions, origin, global, local, waits,
                                            wait_list, event);
    }
    cl_event gate = user_event(queue); // and every command before has ended
    cl_event own = NULL;
    const cl_int code = below.clEnqueueNDRangeKernel(queue, kernel, dimensions, origin, global,
                                                     local, 1, &gate, &own);
    if (code == CL_SUCCESS) {
        driver.clSetEventCallback(own, CL_RUNNING, note_cpu_time, &c.began_cpu_ns);
        driver.clSetEventCallback(own, CL_COMPLETE, note_cpu_time, &c.ended_cpu_ns);
    }
    driver.clSetUserEventStatus(gate, CL_COMPLETE);
    if (code == CL_SUCCESS && driver.clWaitForEvents(1, &own) == CL_SUCCESS) {
        while (c.ended_cpu_ns == 0) {
            sched_yield();
        }
    }
    driver.clReleaseEvent(gate);
    if (event) {
        *event = own;
    } else if (own) {
        driver.clReleaseEvent(own);
    }
    return end(&c, event, code);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *context) {
    const int64_t start_ns = imitated_now_ns();
    const cl_int code = below.clBuildProgram(program, count, devices, options, notify, context);
    const rule *const given = fires(TAKES, (occasion){"clBuildProgram"});
    if (given) {
        own_clock->skipped_ns +=
            start_ns + (int64_t)(given->number * MILLISECOND) - imitated_now_ns();
    }
    return code;
}

// The host's page faults would otherwise count towards the first kernel that touches a buffer.
static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code) {
    cl_mem made = below.clCreateBuffer(context, flags, size, host, code);
    if (made && !host && fires(SLOWDOWN, (occasion){"clCreateBuffer", size})) {
        cl_device_id device = NULL;
        driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
        cl_command_queue queue = driver.clCreateCommandQueue(context, device, 0, NULL);
        const cl_uint zeros[32] = {0};
        driver.clEnqueueFillBuffer(queue, made, zeros, sizeof zeros, 0, size - size % sizeof zeros,
                                   0, NULL, NULL);
        driver.clFinish(queue);
        driver.clReleaseCommandQueue(queue);
    }
    return made;
}

static void *map_buffer(TAKES_6(cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t, size_t),
                        WAIT_LIST, cl_int *code) {
    const command whole = begin((occasion){"clEnqueueMapBuffer", f}, a);
    void *const mapped = below.clEnqueueMapBuffer(PASSES_6, waits, wait_list, event, code);
    *code = end(&whole, event, *code);
    return mapped;
}

#define PLAIN(...)
#define CREATE(...)
#define RELEASE(...)
#define ENQUEUE(name, SIZE, KERNEL, n, ...)                                                        \
    static cl_int on_##name(TAKES_##n(__VA_ARGS__), WAIT_LIST) {                                   \
        const command whole = begin((occasion){#name, SIZE, KERNEL}, a);                           \
        return end(&whole, event, below.name(PASSES_##n, waits, wait_list, event));                \
    }
#include "calls.def"

#undef ENQUEUE
#define ENQUEUE(name, ...) table->name = on_##name;

void imitated_time_install(cl_icd_dispatch *table) {
    below = *table;
#include "calls.def"
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueMapBuffer = map_buffer;
    table->clWaitForEvents = wait_for_events;
    table->clFinish = finish;
    table->clBuildProgram = build;
    table->clCreateBuffer = create_buffer;
    table->clGetEventProfilingInfo = read_stamp;
}
