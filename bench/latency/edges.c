#include "latency/edges.h"

#include <math.h>

enum { MOST_SEARCHES = 4, MOST_SIZES = 64, TRIES_ON_THE_WAY = 3, TRIES_AT_AN_EDGE = 6 };

// Between two searches, an edge may move by this factor.
static const double MOST_SHIFT = 1.3;

// Noise only adds time. So one quick run proves that a set fits, and a slow one is tried again.
static int64_t bisect(const load_timer *timer, int64_t fits, double miss_ns) {
    for (int64_t step = fits / 2, finest = fits / EDGE_STEPS; step >= finest; step /= 2) {
        if (timer->time(timer->context, fits + step, TRIES_AT_AN_EDGE, miss_ns) <= miss_ns) {
            fits += step;
        }
    }
    return fits;
}

static cache_levels search(const load_timer *timer, int64_t most_bytes,
                           int64_t largest_cache_bytes) {
    load_time curve[MOST_SIZES];
    size_t count = 0;
    double last_ns = 0;
    for (int64_t bytes = SMALLEST_SET_BYTES; bytes <= most_bytes; bytes *= 2) {
        // A set that is about as quick as the one of half its size needs no second try.
        last_ns = timer->time(timer->context, bytes, TRIES_ON_THE_WAY, 1.05 * last_ns);
        curve[count++] = (load_time){.bytes = bytes, .ns = last_ns};
    }
    cache_levels levels = cache_levels_in(curve, count);
    cache_levels_vet(&levels, largest_cache_bytes);
    for (cache_level *l = levels.items; l < levels.items + levels.count; l++) {
        l->end_bytes = bisect(timer, l->end_bytes, l->miss_ns);
    }
    cache_levels_vet(&levels, largest_cache_bytes);
    return levels;
}

static const cache_level *match_in(const cache_levels *levels, const cache_level *like) {
    for (const cache_level *l = levels->items; l < levels->items + levels->count; l++) {
        if ((double)MAX(l->end_bytes, like->end_bytes) <=
            MOST_SHIFT * (double)MIN(l->end_bytes, like->end_bytes)) {
            return l;
        }
    }
    return NULL;
}

// Of each pair, the larger size and the shorter time are the less disturbed.
static cache_levels agreed(const cache_levels *one, const cache_levels *other) {
    cache_levels both = {0};
    for (const cache_level *l = one->items; l < one->items + one->count; l++) {
        const cache_level *const again = match_in(other, l);
        if (again) {
            both.items[both.count++] = (cache_level){
                .end_bytes = MAX(l->end_bytes, again->end_bytes), .ns = fmin(l->ns, again->ns)};
        }
    }
    return both;
}

cache_levels edges_find(const load_timer *timer, int64_t most_bytes, int64_t largest_cache_bytes) {
    most_bytes =
        largest_cache_bytes > 0 ? MIN(most_bytes, 8 * largest_cache_bytes - 1) : most_bytes;
    cache_levels searches[MOST_SEARCHES];
    cache_levels best = {0};
    size_t most_seen = 0;
    for (size_t i = 0; i < MOST_SEARCHES && (i < 2 || best.count < most_seen); i++) {
        searches[i] = search(timer, most_bytes, largest_cache_bytes);
        most_seen = MAX(most_seen, searches[i].count);
        for (size_t earlier = 0; earlier < i; earlier++) {
            const cache_levels both = agreed(&searches[earlier], &searches[i]);
            best = both.count > best.count ? both : best;
        }
    }
    return best;
}
