#include "plot/kinds.h"

#include <stdlib.h>
#include <string.h>

#include "dataset/point.h"
#include "plot/bars.h"

enum { MOST_ROWS = 60 };

// False when no device has a figure in that unit there.
static bool row_of_line(bar_row *row, const line *l, const lineup *devices, figure_unit unit) {
    *row = (bar_row){.name = l->work};
    bool any = false;
    for (size_t i = 0; i < devices->count; i++) {
        const entry *const e = &l->entries[devices->items[i].group];
        const result *const best = e->best ? &e->best->row : NULL;
        const bool counts =
            entry_has_figure(e) && has_figure_of_work(best) && figure_of(best).unit == unit;
        any |= counts;
        row->bars[i] = bar_of(counts || !entry_has_figure(e) ? best : NULL, l->cache_sized);
    }
    return any;
}

static void add_devices_picture(gallery *g, const comparison *c, figure_unit unit) {
    bar_row *const rows = allocate(MOST_ROWS + 1, sizeof *rows);
    const char *benchmarks[MOST_ROWS + 1];
    size_t found = 0;
    for (const line *l = c->lines; WITHIN(l, c->lines, c->line_count); l++) {
        benchmarks[MIN(found, MOST_ROWS)] = l->key.benchmark;
        found += row_of_line(&rows[MIN(found, MOST_ROWS)], l, &g->devices, unit);
    }
    const size_t count = MIN(found, MOST_ROWS);
    text kind = {0};
    text title = {0};
    text_printf(&kind, "devices %s", unit == UNIT_GB_PER_S ? "" : UNIT_QUANTITIES[unit]);
    text_printf(&title, "The best %s for each kind of work", UNIT_QUANTITIES[unit]);
    if (count > 0) {
        picture *const p = gallery_open(g, kind.bytes, 0, bars_gp, title.bytes);
        p->is_minor = true;
        text_printf(&p->remark, "The figures of clsweep compare. %s is better.",
                    unit == UNIT_NS ? "Shorter" : "Longer");
        if (found > count) {
            text_printf(&p->remark, " %zu more rows are left out.", found - count);
        }
        add_bar_key(p, &g->devices);
        for (size_t first = 0, end = 0; first < count; first = end) {
            while (end < count && strcmp(benchmarks[end], benchmarks[first]) == 0) {
                end++;
            }
            add_bars(p, benchmarks[first], "",
                     &(bar_table){
                         .rows = rows + first, .count = end - first, .devices = g->devices.count});
        }
    }
    text_free(&kind);
    text_free(&title);
    free(rows);
}

void add_devices_pictures(gallery *g, const comparison *c) {
    for (figure_unit unit = 0; unit < UNIT_COUNT; unit++) {
        add_devices_picture(g, c, unit);
    }
}
