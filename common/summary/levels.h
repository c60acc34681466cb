// The levels of a device's caches, as its rows tell them.
#pragma once

#include "record/steps.h"
#include "summary/findings.h"

// Those that a row of the query's benchmark searched for. Without such a row, they are read off the
// query's rows, which give the time of a load by size.
cache_levels cache_levels_of(const findings *found, query loads);

// Adds "32 KiB, 1 MiB", or "32 KiB (1.10 ns), 1 MiB (3.52 ns)".
void cache_levels_add(text *out, const cache_levels *levels, bool with_times);
