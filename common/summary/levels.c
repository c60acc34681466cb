#include "summary/levels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"

// Noise only adds time, so the quickest sample is the truest.
static double least_load_ns(const result *row) {
    return row->min_ns > 0 && row->operations > 0 ? (double)row->min_ns / (double)row->operations
                                                  : figure_of(row).value;
}

static cache_levels levels_of_curve(const findings *found, query loads) {
    load_time *const curve = allocate(found->count, sizeof *curve);
    size_t count = 0;
    const result *largest = NULL;
    for (const result *row = NULL; (row = findings_next_size(found, loads, row)); largest = row) {
        curve[count++] = (load_time){.bytes = row->bytes, .ns = least_load_ns(row)};
    }
    cache_levels levels = cache_levels_in(curve, count);
    if (largest && strcmp(largest->device_type, "cpu") == 0) {
        // Some runtimes report one core's second level as the cache.
        cache_levels_vet(&levels, MAX(largest->cache_bytes, 8 * MIB));
    }
    free(curve);
    return levels;
}

// The search's loads take an instruction more than the curve's, whose times are therefore the
// truer.
static void take_times(cache_levels *levels, const findings *found, query loads) {
    for (const result *row = NULL; (row = findings_next_size(found, loads, row));) {
        for (size_t i = 0; i < levels->count; i++) {
            cache_level *const l = &levels->items[i];
            if (row->bytes <= l->end_bytes && (i == 0 || row->bytes >= 2 * l[-1].end_bytes)) {
                l->ns = fmin(l->ns, least_load_ns(row));
            }
        }
    }
}

cache_levels cache_levels_of(const findings *found, query loads) {
    const query any = {.benchmark = loads.benchmark};
    cache_levels levels;
    size_t cursor = 0;
    for (const result *row = NULL; (row = findings_next(found, &any, &cursor));) {
        if (params_find_levels(row->params, &levels)) {
            take_times(&levels, found, loads);
            return levels;
        }
    }
    return levels_of_curve(found, loads);
}

void cache_levels_add(text *out, const cache_levels *levels, bool with_times) {
    for (size_t i = 0; i < levels->count; i++) {
        text_printf(out, "%s%s", i > 0 ? ", " : "", readable_bytes(levels->items[i].end_bytes).s);
        if (with_times) {
            text_printf(out, " (%s ns)", readable_rate(levels->items[i].ns).s);
        }
    }
}
