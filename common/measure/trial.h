// One point being measured, as a benchmark's steps see it. This is the header a benchmark includes.
#pragma once

#include "base/units.h"
#include "measure/outputs.h"
#include "opencl/kernel.h"
#include "source/unroll.h"
#include "sweep/plan.h"

struct trial {
    scope cl;
    const plan *planned;
    const point *p;
    const device_info *device;
    kernel kernel;       // the one that trial_launch launches
    unsigned notes;      // the plan's, which a step may add to
    int64_t bytes_moved; // the plan's, which a step may correct
    // Of the run at hand: whether the host checks all of its output, as it does for a point's first
    // run, and a number that no other run of this worker has.
    bool checks_whole;
    uint32_t serial;
    uint32_t testimony; // for the outcome, if a step sets it
    bool rehearsal;     // nothing is checked, and other workers run meanwhile (preparation.h)
    output_set outputs;
};

// A buffer that holds `data`.
buffer *trial_input(trial *t, int64_t kind, int64_t bytes, pattern data);
// A buffer that the timed work must fill with `data`.
buffer *trial_output(trial *t, int64_t kind, int64_t bytes, pattern data);
// A buffer that holds anything, for trial_expect or for the benchmark's own use.
buffer *trial_buffer(trial *t, int64_t kind, int64_t bytes);
void trial_expect(trial *t, expectation output);

// Builds t->kernel from the benchmark's `source`, for the point's global and local size.
void trial_build(trial *t, const char *name);
// Each sets the next argument of t->kernel.
void trial_add_buffer(trial *t, const buffer *b);
void trial_add_value(trial *t, const void *value, size_t bytes);
void trial_add_uint(trial *t, int64_t value);
// A `wide_count` of kernels/prelude.cl, which needs no 64-bit integers.
void trial_add_count(trial *t, int64_t count);

// A `run` step that launches t->kernel.
void trial_launch(trial *t, void *state);

// Shows `lines` on standard error.
void trial_say(const trial *t, const char *lines);

// For the sampler.
void trial_poison(trial *t, bool by_host);
void trial_check(trial *t);
