// The strategy of a plain sweep: every point once.
#pragma once

#include "search/strategy.h"
#include "sweep/sweep.h"

// The sweeps, which it borrows, follow each other. Each has the order of this repeat.
strategy *every_point(const sweep *sweeps, size_t count, int64_t repeat);

// The index to run at `position`: in order for repeat 1, and in another order for each later one.
int64_t sweep_order(const sweep *s, int64_t repeat, int64_t position);
