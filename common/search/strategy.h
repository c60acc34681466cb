// Which point comes next. A pass asks its strategy for points, and tells it how each one went.
#pragma once

#include "record/result.h"

typedef struct {
    size_t sweep; // among those of the device
    int64_t index, repeat;
    bool compared; // closely with its neighbours, so one worker measures them all
} choice;

// The first member of each kind's own state.
typedef struct strategy strategy;
struct strategy {
    // A pass may take several points before it measures the first. False when there is none for
    // now; the pass ends if that is so twice in a row once all have been observed. In between, its
    // referees settle what they can.
    bool (*next)(strategy *self, choice *out);
    // Optional. `row` is NULL for a point that the output file had already.
    void (*observe)(strategy *self, choice tried, const result *row);
    void (*close)(strategy *self); // frees it

    // Optional. A point that was observed as ok has proved wrong since.
    void (*retract)(strategy *self, choice wrong);
    // Optional. The point's sampling.slow_ns, asked just before it is measured.
    int64_t (*slow_ns)(const strategy *self, choice next);
    // It learns from each row, so it is not asked far ahead, and it expects points that hang. It
    // gives the points that the output file has before any others of their problem.
    bool explores;
};
