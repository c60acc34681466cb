// Statistics of the samples of one point.
#pragma once

#include "record/outcome.h"

// Sorts `times`, of which there must be at least one. The interval comes from ranks, so it assumes
// no distribution; with under 6 times it is their range, and with one it is ABSENT.
statistics statistics_of(int64_t *times, size_t count);

// Half the interval's width as a share of the median; 0 without an interval.
double statistics_spread(const statistics *of);
