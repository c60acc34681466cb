#include "latency/edges.h"

#include <math.h>
#include <string.h>

#include "sweep/plan.h"

enum { MOST_CURVES = 4, MOST_SIZES = 64, TRIES = 3 };
// Other programs use a processor's caches too, and it takes a while to find them quiet.
enum { ROUNDS_ON_A_PROCESSOR = 40, ROUNDS_ELSEWHERE = 2 };

// From one curve to another, a level's time may differ by this factor.
static const double MOST_SLOWING = 1.5;

// The levels in the times of the powers of two.
static cache_levels time_curve(const load_timer *timer, int64_t most_bytes) {
    load_time curve[MOST_SIZES];
    size_t count = 0;
    double last_ns = 0;
    for (int64_t bytes = SMALLEST_SET_BYTES; bytes <= most_bytes; bytes *= 2) {
        // A set that is about as quick as the one of half its size needs no second try.
        last_ns = timer->time(timer->context, bytes, TRIES, 1.05 * last_ns);
        curve[count++] = (load_time){.bytes = bytes, .ns = last_ns};
    }
    return cache_levels_in(curve, count);
}

// What the curves have shown of one level, which they know by its time.
typedef struct {
    cache_level best; // the least of each: noise can blur a step, and the end has yet to grow
    bool repeats;
} sighting;

typedef struct {
    sighting items[MOST_CURVES * MOST_CACHE_LEVELS]; // the quickest first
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
    } else {
        *s = (sighting){.best = {.end_bytes = MIN(s->best.end_bytes, seen.end_bytes),
                                 .ns = fmin(s->best.ns, seen.ns),
                                 .miss_ns = fmin(s->best.miss_ns, seen.miss_ns)},
                        .repeats = true};
    }
}

static cache_levels repeated(const sightings *all) {
    cache_levels levels = {0};
    for (size_t i = 0; i < all->count && levels.count < MOST_CACHE_LEVELS; i++) {
        if (all->items[i].repeats) {
            levels.items[levels.count++] = all->items[i].best;
        }
    }
    return levels;
}

// Noise only adds time, so one quick run proves that a set fits, and the end moves there.
static bool try_more(const load_timer *timer, cache_level *l, int64_t more_bytes) {
    const bool fits =
        timer->time(timer->context, l->end_bytes + more_bytes, TRIES, l->miss_ns) <= l->miss_ns;
    l->end_bytes += fits ? more_bytes : 0;
    return fits;
}

static void bisect(const load_timer *timer, cache_level *l) {
    for (int64_t step = l->end_bytes / 2, finest = l->end_bytes / EDGE_STEPS; step >= finest;
         step /= 2) {
        try_more(timer, l, step);
    }
}

// A slow run proves nothing, so the size after the end gets further chances.
static void push_on(const load_timer *timer, cache_level *l, int64_t most_bytes) {
    for (bool fits = true; fits;) {
        const int64_t step = power_of_two_from(l->end_bytes + 1) / 2 / EDGE_STEPS;
        fits = l->end_bytes + step <= most_bytes && try_more(timer, l, step);
    }
}

cache_levels edges_find(const load_timer *timer, int64_t most_bytes, int64_t largest_cache_bytes) {
    const bool processor = largest_cache_bytes > 0;
    most_bytes = processor ? MIN(most_bytes, 8 * largest_cache_bytes - 1) : most_bytes;
    sightings all = {0};
    for (int i = 0; i < MOST_CURVES && (i < 2 || repeated(&all).count < all.count); i++) {
        cache_levels seen = time_curve(timer, most_bytes);
        cache_levels_vet(&seen, largest_cache_bytes);
        for (size_t l = 0; l < seen.count; l++) {
            add_sighting(&all, seen.items[l]);
        }
    }
    cache_levels levels = repeated(&all);
    for (size_t l = 0; l < levels.count; l++) {
        bisect(timer, &levels.items[l]);
    }
    for (int round = 0; round < (processor ? ROUNDS_ON_A_PROCESSOR : ROUNDS_ELSEWHERE); round++) {
        for (size_t l = 0; l < levels.count; l++) {
            push_on(timer, &levels.items[l], most_bytes);
        }
    }
    cache_levels_vet(&levels, largest_cache_bytes);
    return levels;
}
