// How many samples to take.
#pragma once

#include "base/base.h"

enum { MOST_SAMPLES = 1000000 };

// With neither figure set, sampling goes on until the median is steady, within a budget.
typedef struct {
    int64_t samples; // a fixed count, or 0
    int64_t time_ns; // a time to fill, or 0
} sampling;
