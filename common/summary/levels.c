#include "summary/levels.h"

#include <math.h>
#include <stdlib.h>

#include "base/units.h"

// One level of a hierarchy takes at least about twice as long as the one before, while misses of
// the TLB tilt a plateau by less. These lie between the two.
static const double MOST_TILT = 1.4, LEAST_STEP = 1.7;

typedef struct {
    int64_t bytes;
    double ns;
    size_t plateau_end; // where a plateau starts here, one past its last point; else 0
} load_time;

// Marks the widest plateau among points that never fall, and then those on either side of it. Going
// from the left instead would let a point on a step claim half of the plateau after it.
static void mark_plateaus(load_time *curve, size_t count) {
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

cache_levels cache_levels_of(const findings *found, query loads) {
    load_time *const curve = allocate(found->count, sizeof *curve);
    size_t count = 0;
    for (const result *row = NULL; (row = findings_next_size(found, loads, row));) {
        curve[count++] = (load_time){row->bytes, figure_of(row).value};
    }
    // Noise only ever adds time, and a larger set cannot be quicker to reach.
    for (size_t i = count; i-- > 1;) {
        curve[i - 1].ns = fmin(curve[i - 1].ns, curve[i].ns);
    }
    mark_plateaus(curve, count);
    cache_levels levels = {0};
    double last_ns = 0;
    double edge_ns = 0; // where the plateau before ended
    for (size_t first = 0; first < count && levels.count < MOST_CACHE_LEVELS; first++) {
        const size_t end = curve[first].plateau_end;
        if (end > 0) {
            const double ns = curve[(first + end - 1) / 2].ns;
            // A long tilt makes two plateaus that touch, with no step between them.
            const bool after_step = curve[first].ns > MOST_TILT * edge_ns;
            edge_ns = curve[end - 1].ns;
            if ((after_step && ns >= LEAST_STEP * last_ns) || levels.count == 0) {
                levels.items[levels.count++].ns = last_ns = ns;
            }
            levels.items[levels.count - 1].end_bytes = curve[end - 1].bytes;
        }
    }
    // Without a step after it, the last plateau is the memory's or has no known end.
    if (levels.count > 0 && (curve[count - 1].ns < LEAST_STEP * last_ns ||
                             curve[count - 1].bytes == levels.items[levels.count - 1].end_bytes)) {
        levels.count--;
    }
    free(curve);
    return levels;
}

void cache_levels_add(text *out, const cache_levels *levels, bool with_times) {
    for (size_t i = 0; i < levels->count; i++) {
        text_printf(out, "%s%s", i > 0 ? ", " : "", readable_bytes(levels->items[i].end_bytes).s);
        if (with_times) {
            text_printf(out, " (%s ns)", readable_rate(levels->items[i].ns).s);
        }
    }
}
