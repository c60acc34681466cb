#include "library/timing.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "library/link.h"

enum { MOST_WAITING = 8192 };

typedef struct {
    timed_launch launch;
    cl_event event;
} waiter;

// A ring, from the oldest on.
static waiter waiting[MOST_WAITING];
static size_t first;
static _Atomic size_t count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

// Reservoir sampling (Vitter's algorithm R). It knows beforehand which launches it will keep, so
// the others need no event.
timed_launch timing_begin(tally *of, int64_t number) {
    const int64_t place = number < MOST_TIMES
                              ? number
                              : (int64_t)(mix_word(0, (uint64_t)number) % (uint64_t)(number + 1));
    return place < MOST_TIMES ? (timed_launch){.of = of, .place = place, .enqueued_ns = now_ns()}
                              : (timed_launch){.of = of, .place = ABSENT};
}

static void put(const waiter *w, bool as_oldest) {
    pthread_mutex_lock(&lock);
    const bool fits = count < MOST_WAITING;
    if (fits) {
        first = as_oldest ? (first + MOST_WAITING - 1) % MOST_WAITING : first;
        waiting[(first + (as_oldest ? 0 : count)) % MOST_WAITING] = *w;
        count++;
    }
    pthread_mutex_unlock(&lock);
    if (!fits) {
        below(w->event)->clReleaseEvent(w->event);
    }
}

static bool take_oldest(waiter *w) {
    pthread_mutex_lock(&lock);
    const bool any = count > 0;
    if (any) {
        *w = waiting[first];
        first = (first + 1) % MOST_WAITING;
        count--;
    }
    pthread_mutex_unlock(&lock);
    return any;
}

static void note_time(const waiter *w) {
    cl_ulong queued = 0;
    cl_ulong start = 0;
    cl_ulong end = 0;
    // Some drivers have no clock and count from 0 for every command. None can outlast the host's.
    const bool is_sound =
        QUERY(clGetEventProfilingInfo, w->event, CL_PROFILING_COMMAND_QUEUED, &queued) &&
        QUERY(clGetEventProfilingInfo, w->event, CL_PROFILING_COMMAND_START, &start) &&
        QUERY(clGetEventProfilingInfo, w->event, CL_PROFILING_COMMAND_END, &end) && queued > 0 &&
        end > start && (end - start) / 2 <= (cl_ulong)(now_ns() - w->launch.enqueued_ns);
    if (is_sound) {
        w->launch.of->times_ns[w->launch.place] = (int64_t)(end - start);
    } else {
        w->launch.of->bad_times++;
    }
}

// Notes the launches that have ended. Unless `all`, it stops at the first that has not.
static void harvest(bool all) {
    waiter w;
    for (size_t left = count; left > 0 && take_oldest(&w); left--) {
        cl_int status = CL_COMPLETE;
        (void)QUERY(clGetEventInfo, w.event, CL_EVENT_COMMAND_EXECUTION_STATUS, &status);
        if (status > CL_COMPLETE) {
            put(&w, !all);
            left = all ? left : 1;
            continue;
        }
        if (status == CL_COMPLETE) {
            note_time(&w);
        } else {
            w.launch.of->error = status;
        }
        below(w.event)->clReleaseEvent(w.event);
    }
}

static pid_t owner;

static void harvest_at_exit(void) {
    if (getpid() == owner) { // in a forked child, any call of the driver may hang
        harvest(true);
    }
}

static void prepare_exit(void) {
    owner = getpid();
    (void)!atexit(harvest_at_exit);
}

void timing_follow(timed_launch launch, cl_event event) {
    // By now the driver has registered its own handlers, which therefore run after this one.
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_exit);
    harvest(count == MOST_WAITING / 2);
    put(&(waiter){.launch = launch, .event = event}, false);
}

// The calls after which an application may well end, and not always through exit.

static cl_int harvest_after(cl_int code, bool all) {
    harvest(all);
    return code;
}

static cl_int finish(cl_command_queue queue) {
    return harvest_after(below(queue)->clFinish(queue), true);
}

static cl_int release_context(cl_context context) {
    harvest(true);
    return below(context)->clReleaseContext(context);
}

static cl_int wait_for(cl_uint events, const cl_event *list) {
    return harvest_after(below(events > 0 && list ? *list : NULL)->clWaitForEvents(events, list),
                         false);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t bytes, void *into, cl_uint waits, const cl_event *wait_list,
                          cl_event *event) {
    return harvest_after(PASS(clEnqueueReadBuffer, queue, buffer, blocking, offset, bytes, into,
                              waits, wait_list, event),
                         false);
}

void timing_install(cl_icd_dispatch *hooks) {
    hooks->clFinish = finish;
    hooks->clReleaseContext = release_context;
    hooks->clWaitForEvents = wait_for;
    hooks->clEnqueueReadBuffer = read_buffer;
}
