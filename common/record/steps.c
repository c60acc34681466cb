#include "record/steps.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/units.h"
#include "record/result.h"

// One level of a hierarchy takes at least about twice as long as the one before, while misses of
// the TLB tilt a plateau by less. These lie between the two.
static const double MOST_TILT = 1.4, LEAST_STEP = 1.7;

// A level ends a quarter of the way up its step, where that share of the loads miss. But a step may
// hide a level that is too short for a plateau, so it ends at this many times its own time at the
// latest.
static const double SURE_MISS = 2;

typedef struct {
    int64_t bytes;
    double ns;
    size_t plateau_end; // where a plateau starts here, one past its last point; else 0
} curve_point;

// Marks the widest plateau among points that never fall, and then those on either side of it. Going
// from the left instead would let a point on a step claim half of the plateau after it.
static void mark_plateaus(curve_point *curve, size_t count) {
    for (;;) {
        size_t best_first = 0;
        size_t best_last = 0;
        double widest = 0;
        for (size_t first = 0; first < count; first = MAX(first + 1, curve[first].plateau_end)) {
            size_t last = first;
            while (!curve[first].plateau_end && last + 1 < count && !curve[last + 1].plateau_end &&
                   curve[last + 1].ns <= MOST_TILT * curve[first].ns) {
                last++;
            }
            const double span = (double)curve[last].bytes / (double)curve[first].bytes;
            if (span > widest) {
                widest = span;
                best_first = first;
                best_last = last;
            }
        }
        if (widest < 2) {
            return;
        }
        curve[best_first].plateau_end = best_last + 1;
    }
}

// Moves the level's end from that of its plateau up the step, whose top is at `next_ns`.
static void end_level(cache_level *l, const curve_point *curve, size_t count, double foot_ns,
                      double next_ns) {
    l->miss_ns = fmin(foot_ns + (next_ns - foot_ns) / 4, SURE_MISS * foot_ns);
    for (size_t i = 0; i < count && curve[i].ns <= l->miss_ns; i++) {
        l->end_bytes = curve[i].bytes;
    }
}

cache_levels cache_levels_in(const load_time *times, size_t count) {
    curve_point *const curve = allocate(count, sizeof *curve);
    // Noise only ever adds time, and a larger set cannot be quicker to reach.
    for (size_t i = count; i-- > 0;) {
        curve[i] =
            (curve_point){.bytes = times[i].bytes,
                          .ns = fmin(times[i].ns, i + 1 < count ? curve[i + 1].ns : INFINITY)};
    }
    mark_plateaus(curve, count);
    cache_levels levels = {0};
    cache_level open = {0}; // the level whose end has not been seen
    double foot_ns = 0;     // where the plateau before ended
    for (size_t first = 0; first < count && levels.count < MOST_CACHE_LEVELS; first++) {
        const size_t end = curve[first].plateau_end;
        if (end == 0) {
            continue;
        }
        const double ns = curve[(first + end - 1) / 2].ns;
        // A long tilt makes two plateaus that touch, with no step between them.
        if (curve[first].ns > MOST_TILT * foot_ns && ns >= LEAST_STEP * open.ns) {
            if (open.ns > 0) {
                end_level(&open, curve, count, foot_ns, curve[first].ns);
                levels.items[levels.count++] = open;
            }
            open = (cache_level){.ns = ns};
        }
        foot_ns = curve[end - 1].ns;
    }
    // Without a step after it, the last plateau is the memory's or has no known end.
    const double top_ns = count > 0 ? curve[count - 1].ns : 0;
    if (open.ns > 0 && levels.count < MOST_CACHE_LEVELS && top_ns >= LEAST_STEP * foot_ns) {
        end_level(&open, curve, count, foot_ns, top_ns);
        levels.items[levels.count++] = open;
    }
    free(curve);
    return levels;
}

void cache_levels_vet(cache_levels *levels, int64_t largest_cache_bytes) {
    if (largest_cache_bytes == 0) {
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < levels->count; i++) {
        const double share = (double)levels->items[i].end_bytes / (double)largest_cache_bytes;
        if (share <= 1.5 && (i < 2 || share >= 0.5)) {
            levels->items[kept++] = levels->items[i];
        }
    }
    levels->count = kept;
}

void params_add_levels(text *params, const cache_levels *levels) {
    text_join(params, " ", "");
    text_printf(params, "found-levels=%zu", levels->count);
    for (size_t i = 0; i < levels->count; i++) {
        text_printf(params, " found-l%zu-bytes=%" PRId64 " found-l%zu-ns=%s", i + 1,
                    levels->items[i].end_bytes, i + 1, readable_rate(levels->items[i].ns).s);
    }
}

// 0 unless the params have it, as a number that a size or a time can be.
static double found_number(const char *params, size_t level, const char *unit) {
    char name[48];
    snprintf(name, sizeof name, "found-l%zu-%s", level, unit);
    text value = {0};
    params_find(params, name, &value);
    const double number = strtod(text_string(&value), NULL);
    text_free(&value);
    return number > 0 && number < 0x1p60 ? number : 0;
}

bool params_find_levels(const char *params, cache_levels *levels) {
    *levels = (cache_levels){0};
    for (size_t level = 1; level <= MOST_CACHE_LEVELS; level++) {
        const cache_level found = {.end_bytes = (int64_t)found_number(params, level, "bytes"),
                                   .ns = found_number(params, level, "ns")};
        if (found.end_bytes > 0) {
            levels->items[levels->count++] = found;
        }
    }
    text count = {0};
    const bool searched = params_find(params, "found-levels", &count);
    text_free(&count);
    return searched;
}
