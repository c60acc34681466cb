// The levels of a device's caches, read off the steps in its latency over the working set.
#pragma once

#include "summary/findings.h"

enum { MOST_CACHE_LEVELS = 6 };

typedef struct {
    struct {
        int64_t end_bytes; // the largest size measured before the latency steps up
        double ns;
    } items[MOST_CACHE_LEVELS];
    size_t count;
} cache_levels;

// A level is a plateau that spans at least a doubling of the size, with a step up after it. So the
// memory is none, and neither is a cache that the sizes do not go beyond.
cache_levels cache_levels_of(const findings *found, query loads);

// Adds "32 KiB, 1 MiB", or "32 KiB (1.10 ns), 1 MiB (3.52 ns)".
void cache_levels_add(text *out, const cache_levels *levels, bool with_times);
