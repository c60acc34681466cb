// What one point is, needs and moves, worked out without a device at hand. The supervisor and the
// worker each compute it, and get the same.
#pragma once

#include "record/fitting.h"
#include "record/outcome.h"
#include "sweep/sweep.h"

// The kinds of command whose event clocks are judged separately.
typedef enum { COMMANDS_KERNEL = 1 << 0, COMMANDS_TRANSFER = 1 << 1 } command_kinds;

// Without -w, PoCL prints a count of warnings about wide vectors in the middle of the table.
#define USUAL_BUILD_OPTIONS "-w"

// How far a worker may change the amount of a default point's work (fitter.h).
typedef struct {
    axis_id axis;    // AXIS_SIZE, in bytes, or AXIS_GLOBAL, in work-items
    int64_t planned; // 0 if the work is fixed
    int64_t first;   // little enough for any device
    int64_t usual;   // it stops short of this only to keep a run brief
    int64_t most;
} leeway;

struct plan {
    // Filled in by the harness. A benchmark may complete `p` with derived axes.
    const benchmark *benchmark;
    const device_info *device;
    bool quick;
    bool for_reading; // its source is to be short, and not written out line by line
    int64_t index;    // in its sweep
    point asked;      // as the sweep has it
    fitting fit;
    point p;

    // Filled in by the benchmark.
    int64_t bytes_moved; // by one run; 0 for none
    int64_t operations;  // arithmetic, atomics or dependent loads in one run; 0 for none
    int64_t batch;       // runs in one `run` step, when times are to be for each
    unsigned events;     // command_kinds that a run enqueues, if their stamps are of use
    bool all_on_device;  // the driver has nothing to do but run kernels, so events must see it all
    bool host_timed;     // events cannot see all of the work
    unsigned notes;      // note_flag
    const char *build_options; // for `source`
    text params;               // beyond the axes (see params_add)
    text arguments;            // beyond the axes, for `command`; each starts with a space

    // Filled in through the functions below.
    int64_t device_bytes, host_bytes;
    leeway leeway;
    text skip;
};

plan plan_of(const benchmark *b, const device_info *device, bool quick, const point *p);
plan plan_make(const sweep *s, int64_t index);
// The same point with some defaults replaced. Its params end with what `planned` has for those.
plan plan_fit(const plan *planned, fitting fit);
void plan_free(plan *self);

// The least power of two that is at least `count`.
int64_t power_of_two_from(int64_t count);

// The point cannot run. The first reason is kept.
void plan_skip(plan *self, const char *format, ...) PRINTF_LIKE(2);

// The point needs one buffer of this kind and size. Skips it if the device has none such.
void plan_buffer(plan *self, memory_kind kind, int64_t bytes);

// Skips the point if its `memory` names a host side, of which it has none.
void plan_device_side_only(plan *self);

// Skips the point on a device whose float results cannot be compared bit for bit.
void plan_exact_floats(plan *self);

// Skips the point unless its size divides by 4.
void plan_whole_words(plan *self);

// The point launches p.global work-items in groups of p.local. Skips it if they do not fit.
void plan_launch(plan *self);

// A run writes or reads between the host's side of p.memory and the device.
void plan_crossing(plan *self);

// Notes `cache-sized` if a run goes over `bytes` and these could stay in the device's cache.
void plan_footprint(plan *self, int64_t bytes);

// Whether the size is a default that may give way on slow memory. The harness sees to that where a
// run goes once over its buffers.
bool plan_may_resize(const plan *self);

// If a run over the quick suite's `large` is so brief that its launch counts, the size may grow, to
// `most_bytes` at most.
void plan_room_to_grow(plan *self, int64_t most_bytes);

// Skips the point, and is false, unless OpenCL has vectors of its width.
bool plan_width(plan *self);

// Completes p.global, p.unroll or p.size from the other two, for `buffers` buffers of p.size that
// one kernel goes through once. With `any_size`, the last work-items may have less to do.
void plan_shape(plan *self, int buffers, bool any_size);

// Adds the command line that runs just this point.
void plan_add_command(const plan *self, text *out);

// False for a point that is skipped, runs on the host or has no kernel of its own.
bool plan_has_program(const plan *planned);
// Adds its source, and the options that it is built with.
void plan_add_program(const plan *planned, text *source, text *options);
// Equal for points with the same program, and 0 for one that has none.
uint64_t plan_program_hash(const plan *planned);
