// Devices side by side: each one's best bandwidth for each kind of work.
#include <math.h>
#include <stdlib.h>

#include "base/units.h"
#include "dataset/point.h"
#include "plot/gallery.h"

extern const char devices_gp[];

enum { MOST_ROWS = 60, NAMED_IN_A_FLEET = 3, GREY = 7 };

typedef struct {
    const line *line;
    size_t slowest, fastest; // groups
} rated_line;

typedef struct {
    const comparison *c;
    rated_line rows[MOST_ROWS];
    size_t row_count, left_out;
    double low, high;
} chart;

// 0 when the group is no device or has no rate there.
static double rate_at(const comparison *c, const line *l, size_t g) {
    const entry *const e = &l->entries[g];
    return !c->groups[g].is_host && entry_has_figure(e) ? fmax(e->best->row.gb_per_s, 0) : 0;
}

static void choose_rows(chart *ch) {
    const comparison *const c = ch->c;
    for (const line *l = c->lines; l < c->lines + c->line_count; l++) {
        rated_line row = {l};
        double low = INFINITY;
        double high = 0;
        for (size_t g = 0; g < c->group_count; g++) {
            const double rate = rate_at(c, l, g);
            if (rate > 0 && rate < low) {
                low = rate;
                row.slowest = g;
            }
            if (rate > high) {
                high = rate;
                row.fastest = g;
            }
        }
        if (high > 0 && ch->row_count < MOST_ROWS) {
            ch->rows[ch->row_count++] = row;
            ch->low = fmin(ch->low, low);
            ch->high = fmax(ch->high, high);
        } else {
            ch->left_out += high > 0;
        }
    }
}

// Figures are written beside the outermost markers, where they cannot collide.
static bool add_markers(picture *p, const chart *ch, size_t g, text *points) {
    const size_t before = points->length;
    for (size_t i = 0; i < ch->row_count; i++) {
        const rated_line *const row = &ch->rows[i];
        const double rate = rate_at(ch->c, row->line, g);
        const int side = g == row->fastest ? 1 : g == row->slowest ? -1 : 0;
        if (rate > 0) {
            text_printf(points, "%g %zu %zu %d\n", rate, i,
                        side != 0 ? picture_word(p, readable_rate(rate).s) : 1, side);
        }
    }
    return points->length > before;
}

// In a fleet the worst few have names and colours, and are drawn over the rest.
static size_t add_series(picture *p, const chart *ch) {
    const comparison *const c = ch->c;
    text named = {0};
    text named_points = {0};
    text series = {0};
    text points = {0};
    size_t count = 0;
    for (size_t place = 0; place < c->group_count; place++) {
        const size_t g = c->order[place];
        if (c->against_median && count == NAMED_IN_A_FLEET) {
            add_markers(p, ch, g, &points);
        } else if (add_markers(p, ch, g, &named_points)) {
            text_add(&named_points, "\n\n");
            text_printf(&named, "%zu %zu\n", picture_word(p, c->groups[g].name), count++);
        }
    }
    if (points.length > 0) {
        text_add(&points, "\n\n");
        text_printf(&series, "%zu %d\n", picture_word(p, "the others"), GREY);
        count++;
    }
    text_add(&points, text_string(&named_points));
    text_add(&series, text_string(&named));
    picture_block(p, "points", &points);
    picture_block(p, "series", &series);
    text_free(&named);
    text_free(&named_points);
    return count;
}

static void add_row_names(picture *p, const chart *ch) {
    text rows = {0};
    text name = {0};
    size_t width = 0;
    for (size_t i = 0; i < ch->row_count; i++) {
        text_clear(&name);
        add_shortened(&name, ch->rows[i].line->work, 40);
        text_add(&name, ch->rows[i].line->cache_sized ? " (cache)" : "");
        text_printf(&rows, "%zu %zu\n", i, picture_word(p, name.bytes));
        width = MAX(width, display_width(name.bytes));
    }
    picture_block(p, "rows", &rows);
    picture_number(p, "rows", (double)ch->row_count);
    picture_number(p, "label_width", (double)width);
    text_free(&name);
}

void add_devices_picture(gallery *g, const comparison *c) {
    chart ch = {c, .low = INFINITY};
    choose_rows(&ch);
    if (ch.row_count == 0) {
        return;
    }
    text remark = {0};
    text_add(&remark, c->against_median ? "Named: those furthest behind the median. " : "");
    if (ch.left_out > 0) {
        text_printf(&remark, "%zu more rows are left out.", ch.left_out);
    }
    picture p = picture_start(devices_gp, "Best bandwidth of each device",
                              "The best shape, at the largest size that each device ran",
                              text_string(&remark));
    const size_t series_count = add_series(&p, &ch);
    p.height = 210 + 22 * (int)(ch.row_count + series_count);
    add_row_names(&p, &ch);
    picture_number(&p, "low", ch.low);
    picture_number(&p, "high", ch.high);
    gallery_add(g, &p, "", "devices");
    text_free(&remark);
}
