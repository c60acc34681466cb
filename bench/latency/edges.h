// Searches for the sizes at which the caches end.
#pragma once

#include "record/steps.h"

#define SMALLEST_SET_BYTES (4 * KIB)
// The sizes that are tried divide each doubling into this many steps.
enum { EDGE_STEPS = 8 };

typedef struct {
    // The least time of a load from a set of `bytes`, in `tries` runs, or in fewer once it is down
    // to `enough_ns`.
    double (*time)(void *context, int64_t bytes, int tries, double enough_ns);
    void *context;
} load_timer;

// The levels below `most_bytes` that show in two separate curves. For a processor, give
// the size of its largest cache, and otherwise 0.
cache_levels edges_find(const load_timer *timer, int64_t most_bytes, int64_t largest_cache_bytes);
