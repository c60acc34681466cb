#include "latency/edges.h"

#include <math.h>
#include <string.h>

enum { MOST_SEARCHES = 6, MOST_SIZES = 64, TRIES_ON_THE_WAY = 3, TRIES_AT_AN_EDGE = 6 };

// Between two searches, a level's end and its time may differ by these factors.
static const double MOST_SHIFT = 1.3, MOST_SLOWING = 1.5;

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

// What the searches have seen of one level, which they know by its time.
typedef struct {
    cache_level best;     // the largest size and the shortest time: the least disturbed
    int64_t second_bytes; // the next largest size, or 0
} sighting;

typedef struct {
    sighting items[MOST_SEARCHES * MOST_CACHE_LEVELS]; // the quickest first
    size_t count;
} sightings;

static void add_sighting(sightings *all, cache_level seen) {
    size_t at = 0;
    while (at < all->count && all->items[at].best.ns * MOST_SLOWING < seen.ns) {
        at++;
    }
    sighting *const s = &all->items[at];
    if (at == all->count || seen.ns * MOST_SLOWING < s->best.ns) {
        memmove(s + 1, s, (all->count++ - at) * sizeof *s);
        *s = (sighting){.best = seen};
        return;
    }
    s->second_bytes = MAX(s->second_bytes, MIN(s->best.end_bytes, seen.end_bytes));
    s->best.end_bytes = MAX(s->best.end_bytes, seen.end_bytes);
    s->best.ns = fmin(s->best.ns, seen.ns);
}

// They stop before a level whose end is in doubt, so that each has its true number.
static cache_levels repeated(const sightings *all) {
    cache_levels levels = {0};
    for (const sighting *s = all->items;
         s < all->items + all->count && levels.count < MOST_CACHE_LEVELS; s++) {
        if ((double)s->second_bytes * MOST_SHIFT >= (double)s->best.end_bytes) {
            levels.items[levels.count++] = s->best;
        } else if (s->second_bytes > 0) {
            break;
        }
    }
    return levels;
}

cache_levels edges_find(const load_timer *timer, int64_t most_bytes, int64_t largest_cache_bytes) {
    if (largest_cache_bytes > 0) {
        most_bytes = MIN(most_bytes, 8 * largest_cache_bytes - 1);
    }
    sightings all = {0};
    for (int i = 0; i < MOST_SEARCHES && (i < 2 || repeated(&all).count < all.count); i++) {
        const cache_levels levels = search(timer, most_bytes, largest_cache_bytes);
        for (size_t l = 0; l < levels.count; l++) {
            add_sighting(&all, levels.items[l]);
        }
    }
    return repeated(&all);
}
