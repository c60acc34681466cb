#include "summary/levels.h"

#include <stdlib.h>
#include <string.h>

#include "base/units.h"

static cache_levels levels_of_curve(const findings *found, query loads) {
    load_time *const curve = allocate(found->count, sizeof *curve);
    size_t count = 0;
    const result *largest = NULL;
    for (const result *row = NULL; (row = findings_next_size(found, loads, row)); largest = row) {
        // Noise only adds time, so the quickest sample is the truest.
        const bool has_least = row->min_ns > 0 && row->operations > 0;
        curve[count++] = (load_time){.bytes = row->bytes,
                                     .ns = has_least ? (double)row->min_ns / (double)row->operations
                                                     : figure_of(row).value};
    }
    cache_levels levels = cache_levels_in(curve, count);
    if (largest && strcmp(largest->device_type, "cpu") == 0) {
        // Some runtimes report one core's second level as the cache.
        cache_levels_vet(&levels, MAX(largest->cache_bytes, 8 * MIB));
    }
    free(curve);
    return levels;
}

cache_levels cache_levels_of(const findings *found, query loads) {
    const query any = {.benchmark = loads.benchmark};
    cache_levels levels;
    size_t cursor = 0;
    for (const result *row = NULL; (row = findings_next(found, &any, &cursor));) {
        if (params_find_levels(row->params, &levels)) {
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
