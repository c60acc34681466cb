// How many samples to take, and those that a point has so far.
#pragma once

#include "record/outcome.h"

enum { FEWEST_SAMPLES = 6, MOST_DEFAULT_SAMPLES = 256, MOST_SAMPLES = 1000000, ROUNDS = 16 };
#define SAMPLING_BUDGET_NS (150 * MILLISECOND)

// With neither figure set, sampling goes on until the median is steady, within a budget.
typedef struct {
    int64_t samples; // a fixed count, or 0
    int64_t time_ns; // a time to fill, or 0
    int64_t slow_ns; // 0, or a time beyond which a rough figure will do
    bool check_all;  // by the host in every run, and not by digests after the first
    bool cold;       // no warm-up: the work is done for its effect, not for its figure
} sampling;

// A run whose outputs the host has checked, and their digest on the device.
typedef struct {
    uint32_t serial; // 0 until there is one
    uint32_t digest;
} proven_run;

// What one or more visits to a point have yielded. Starts as {0}, and owns `samples`.
typedef struct {
    sample *samples;
    size_t count;
    int64_t sampled_ns;         // the host's time for taking them
    int64_t first_ns, build_ns; // of the first visit
    proven_run proven;
} harvest;
