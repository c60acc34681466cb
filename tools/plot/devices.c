#include "plot/kinds.h"

#include <math.h>
#include <stdlib.h>

#include "base/units.h"
#include "dataset/point.h"

extern const char devices_gp[];

enum { MOST_ROWS = 60, NAMED_IN_A_FLEET = 3, GREY = 7 };

typedef struct {
    const line *line;
    size_t lowest, highest; // groups
} chart_row;

typedef struct {
    const comparison *c;
    figure_unit unit;
    chart_row rows[MOST_ROWS];
    size_t row_count, left_out;
    double low, high;
} chart;

// 0 when the group is no device or has no figure in the chart's unit there.
static double value_at(const chart *ch, const line *l, size_t g) {
    const entry *const e = &l->entries[g];
    if (ch->c->groups[g].is_host || !entry_has_figure(e) || !has_figure_of_work(&e->best->row)) {
        return 0;
    }
    const figure f = figure_of(&e->best->row);
    return f.unit == ch->unit ? f.value : 0;
}

static void choose_rows(chart *ch) {
    const comparison *const c = ch->c;
    for (const line *l = c->lines; WITHIN(l, c->lines, c->line_count); l++) {
        chart_row row = {l};
        double low = INFINITY;
        double high = 0;
        for (size_t g = 0; g < c->group_count; g++) {
            const double value = value_at(ch, l, g);
            if (value > 0 && value < low) {
                low = value;
                row.lowest = g;
            }
            if (value > high) {
                high = value;
                row.highest = g;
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
        const chart_row *const row = &ch->rows[i];
        const double value = value_at(ch, row->line, g);
        const int side = g == row->highest ? 1 : g == row->lowest ? -1 : 0;
        if (value > 0) {
            text_printf(points, "%g %zu %zu %d\n", value, i,
                        side != 0 ? picture_word(p, readable_rate(value).s) : 1, side);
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

static void add_devices_picture(gallery *g, const comparison *c, figure_unit unit) {
    chart ch = {c, unit, .low = INFINITY};
    choose_rows(&ch);
    if (ch.row_count == 0) {
        return;
    }
    text remark = {0};
    text_add(&remark, c->against_median ? "Named: those furthest behind the median. " : "");
    if (ch.left_out > 0) {
        text_printf(&remark, "%zu more rows are left out.", ch.left_out);
    }
    text title = {0};
    text_printf(&title, "Best %s of each device", UNIT_QUANTITIES[unit]);
    picture p = picture_start(devices_gp, title.bytes,
                              "The best shape, at the largest size that each device ran",
                              text_string(&remark));
    const size_t series_count = add_series(&p, &ch);
    p.height = 210 + 22 * (int)(ch.row_count + series_count);
    add_row_names(&p, &ch);
    picture_number(&p, "low", ch.low);
    picture_number(&p, "high", ch.high);
    picture_axis(&p, "axis_text", unit, ", logarithmic");
    text_clear(&title);
    text_printf(&title, "devices %s", unit == 0 ? "" : UNIT_QUANTITIES[unit]);
    gallery_add(g, &p, "", title.bytes);
    text_free(&title);
    text_free(&remark);
}

void add_devices_pictures(gallery *g, const comparison *c) {
    for (figure_unit unit = 0; unit < UNIT_COUNT; unit++) {
        add_devices_picture(g, c, unit);
    }
}
