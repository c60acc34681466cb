// A scope owns resources and remembers its first failure. Every function that takes one does
// nothing once it has failed, so set-up reads as straight-line code.
#pragma once

#include "device/device.h"
#include "opencl/api.h"
#include "record/outcome.h"
#include "trace/calls.h"

enum { QUEUE_COUNT = 2, RING_SLOTS = 4, CACHED_PROGRAMS = 64 };

typedef struct buffer buffer;

typedef struct {
    uint64_t source_hash;
    cl_program program;
    int64_t build_ns;
    bool falls_back; // it has instructions for Hopper (hopper.h), and runs without them
} cached_program;

// One device, opened once for many points (session.h): its context and queues, and what points
// reuse. Starts as {device, observer}. The host's session never has a context.
typedef struct session {
    const device_info *device;
    observer observer;
    phase now;
    trace *trace; // in a rehearsal

    cl_device_id id;
    cl_context context;
    cl_command_queue queues[QUEUE_COUNT]; // the second exists only once it was asked for
    bool profiling;

    buffer *buffers; // in use, or left by earlier points (buffer.h)
    buffer *ring;    // pinned slots (ring.h)
    cached_program programs[CACHED_PROGRAMS];
    size_t programs_built;
    uint64_t broken_hash; // of the last source that did not build, whose log has been shown
    outcome broken;

    unsigned clocks_judged, clocks_unsound; // command_kinds (measure/clock.h)
    int64_t least_delay_ns;                 // the host's time for a trivial command, at its best
    int64_t long_run_ns;                    // long enough for the host's delays not to matter
    bool lacked_room_for_clock;
    int64_t throttled_since_ns; // in every reading of the sensors; else 0
    uint32_t checks;            // of runs, so far
} session;

// Tell the observer of a new phase, and of a step within the current one.
void session_enter(session *self, phase next);
void session_step(session *self);

typedef struct scope scope;

typedef void (*releaser)(scope *s, void *resource);

// Starts as {0}, or with its session.
struct scope {
    session *session;
    outcome failure;    // ok until something fails
    bool out_of_memory; // that failure was the driver refusing memory
    struct owned {
        releaser release;
        void *resource;
    } * owned;
    size_t owned_count;
    cl_event *events; // of timed commands that have not been waited for
    size_t event_count, event_capacity;
    int64_t build_ns; // of the programs it uses
};

// Not NULL in a rehearsal (measure/rehearsal.h), whose scope has failed from the start. Functions
// record there what they would have done.
trace *scope_trace(const scope *s);

bool scope_ok(const scope *s);
// For a loop that stops at a failure, but must go on in a rehearsal.
bool scope_goes_on(const scope *s);
void scope_fail(scope *s, failure_kind kind, const char *format, ...) PRINTF_LIKE(3);

// Records a failed call by name. Returns whether this call succeeded.
bool scope_check(scope *s, cl_int code, const char *call);

// Makes an OpenCL call unless the scope has failed. True when it was made and succeeded.
#define CHECK(s, function, ...)                                                                    \
    scope_passed(scope_ok(s) &&                                                                    \
                 scope_check(s, CALL_NAMED(#function, function, __VA_ARGS__), #function))
// The same also after a failure, for cleaning up.
#define CHECK_ANYWAY(s, function, ...)                                                             \
    scope_check(s, CALL_NAMED(#function, function, __VA_ARGS__), #function)

// Lets CHECK stand as a statement without a warning about its unused value.
static inline bool scope_passed(bool passed) {
    return passed;
}

// Takes over `resource`, unless it is NULL, and returns it.
void *scope_own(scope *s, releaser release, void *resource);

// Where the next timed command puts its event.
cl_event *scope_event(scope *s);

// Waits for an event and releases it, unless it is NULL, also after a failure. clFinish would
// hide a failed command, and a blocking call may return too early.
void scope_await(scope *s, cl_event *event);

// Waits for the timed commands. Their events stay until scope_drop_events.
void scope_await_events(scope *s);
void scope_drop_events(scope *s);

// One of the session's queues, which is made when first asked for.
cl_command_queue session_queue(scope *s, size_t which);
void session_flush(scope *s, size_t which);

// Waits until no command is running, also after a failure.
void session_drain(scope *s);

// Drains the queues, then releases everything in reverse order.
void scope_close(scope *s);

// Releasers for scope_own.
void release_memory_object(scope *s, void *resource);
void release_allocation(scope *s, void *resource); // from `allocate`
