// One device, opened once for many points: its context and queues, and what points reuse.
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
} cached_program;

// Starts as {device, observer}. The host's session never has a context.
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
    int64_t long_run_ns;                    // long enough for the host's delays not to matter
    bool lacked_room_for_clock;
    uint32_t checks; // of runs, so far
} session;

// Tell the observer of a new phase, and of a step within the current one.
void session_enter(session *self, phase next);
void session_step(session *self);
