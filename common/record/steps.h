// The levels of a device's caches, read off the steps in the time of a load over the working set.
#pragma once

#include "base/text.h"

enum { MOST_CACHE_LEVELS = 6 };

typedef struct {
    int64_t bytes;
    double ns;
} load_time;

typedef struct {
    int64_t end_bytes; // the largest size measured of which most loads still hit
    double ns;
    double miss_ns; // from this time on, they do not
} cache_level;

typedef struct {
    cache_level items[MOST_CACHE_LEVELS];
    size_t count;
} cache_levels;

// A level is a plateau that spans at least a doubling of the size, with a step up after it. So the
// memory is none, and neither is a cache that the sizes do not go beyond. The sizes must rise.
cache_levels cache_levels_in(const load_time *times, size_t count);

// Drops a processor's levels past the second that are unlike its largest cache. Such a step comes
// from translating addresses, or from the other users of a shared cache. With 0, all stay.
void cache_levels_vet(cache_levels *levels, int64_t largest_cache_bytes);

// In a row's params: found-l1-bytes=32768 found-l1-ns=1.70 ..., after found-levels=COUNT.
void params_add_levels(text *params, const cache_levels *levels);
// False if the params have none such.
bool params_find_levels(const char *params, cache_levels *levels);
