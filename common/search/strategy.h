// Which point comes next. A pass asks its strategy for points, and tells it how each one went.
#pragma once

#include "record/result.h"

typedef struct {
    size_t sweep; // among those of the device
    int64_t index, repeat;
} choice;

// The first member of each kind's own state.
typedef struct strategy strategy;
struct strategy {
    // A pass may take several points before it measures the first. False when there is none for
    // now; the pass ends if that is so once all have been observed.
    bool (*next)(strategy *self, choice *out);
    // Optional. `row` is NULL for a point that the output file had already.
    void (*observe)(strategy *self, choice tried, const result *row);
    void (*close)(strategy *self); // frees it
};
