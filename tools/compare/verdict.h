// Whether two sets of repeats differ.
#pragma once

#include "base/base.h"

enum { LEAST_REPEATS = 3 };

typedef enum { VERDICT_NONE, VERDICT_INCONCLUSIVE, VERDICT_FASTER, VERDICT_SLOWER } verdict;

// "", "inconclusive", "faster", "slower"
const char *verdict_name(verdict v);

// The speeds of one side's repeats, ascending, as multiples of their median.
typedef struct {
    const double *speeds;
    size_t count;
} spread;

// `ratio` is the subject's median speed over the baseline's. The subject is faster or slower when
// that holds, by more than `threshold` (0.05 is 5%), for nine in ten of all pairs of one repeat
// from each side, and the medians differ by that much more than the repeats of either side do.
// VERDICT_NONE with under LEAST_REPEATS a side, or a ratio that is NAN.
verdict verdict_of(double ratio, spread subject, spread baseline, double threshold);
