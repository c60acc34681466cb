#include "plot/kinds.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "dataset/point.h"

extern const char heat_gp[];

enum { MOST_STEPS = 256, FEW_CELLS = 6, MOST_CELLS_ON_A_SIDE = 32, MOST_NARROW_COLUMNS = 8 };

typedef struct {
    int64_t size;
    char label[24];
} step;

// The sizes along one side, ascending.
typedef struct {
    const char *name; // in params, where a grid of several dimensions is spelled out
    step steps[MOST_STEPS + 1];
    size_t count; // past MOST_STEPS when there are too many to draw
} axis;

static step step_of(const axis *a, const result *row) {
    const bool local = strcmp(a->name, "local") == 0;
    step s = {local ? row->local_size : row->global_size};
    text label = {0};
    if (params_find(row->params, a->name, &label)) {
        copy_line(s.label, sizeof s.label, text_string(&label));
    } else if (local && s.size == 0) {
        snprintf(s.label, sizeof s.label, "auto");
    } else {
        const int64_t unit = local || s.size % KIB ? 1 : s.size % MIB ? KIB : MIB;
        snprintf(s.label, sizeof s.label, "%" PRId64 "%s", s.size / unit,
                 unit == 1     ? ""
                 : unit == KIB ? " Ki"
                               : " Mi");
    }
    text_free(&label);
    return s;
}

static int order_steps(const step *a, const step *b) {
    return a->size != b->size ? ORDER(a->size, b->size) : compare_naturally(a->label, b->label);
}

// Adds the row's step if it is new.
static size_t position_on(axis *a, const result *row) {
    const step s = step_of(a, row);
    size_t at = 0;
    while (at < a->count && order_steps(&a->steps[at], &s) < 0) {
        at++;
    }
    if (a->count <= MOST_STEPS && (at == a->count || order_steps(&a->steps[at], &s) != 0)) {
        memmove(a->steps + at + 1, a->steps + at, (a->count++ - at) * sizeof s);
        a->steps[at] = s;
    }
    return at;
}

static bool is_on_grid(const result *row) {
    return row->global_size != ABSENT && row->local_size != ABSENT;
}

typedef struct {
    axis across, up;
    selection points;
    const measurement *best;
    figure top;   // the best one's
    double scale; // what the cells' figures are divided by
} grid;

static void lay_out(grid *g, selection points) {
    *g = (grid){.across.name = "local", .up.name = "global", .points = points};
    for (size_t i = 0; i < points.count; i++) {
        if (is_on_grid(&points.items[i]->row)) {
            position_on(&g->across, &points.items[i]->row);
            position_on(&g->up, &points.items[i]->row);
        }
    }
    g->best = selection_best(points);
    g->top = figure_of(&g->best->row);
    g->scale = figure_is_rate(g->top) || !(g->top.value >= 1e3) ? 1
               : g->top.value >= 1e6                            ? 1e6
                                                                : 1e3;
}

// NAN when it has no figure in the map's unit.
static double cell_value(const grid *g, const measurement *m) {
    const figure f = figure_of(&m->row);
    return f.unit == g->top.unit ? f.value / g->scale : NAN;
}

// Neighbouring sizes share a cell where they are too many.
static size_t steps_in_a_cell(const axis *a) {
    return (a->count + MOST_CELLS_ON_A_SIDE - 1) / MOST_CELLS_ON_A_SIDE;
}

static size_t cells_along(const axis *a) {
    return (a->count + steps_in_a_cell(a) - 1) / steps_in_a_cell(a);
}

static size_t cell_on(axis *a, const result *row) {
    return position_on(a, row) / steps_in_a_cell(a);
}

static void add_ticks(picture *p, const char *block, const axis *a) {
    text lines = {0};
    for (size_t i = 0; i < a->count; i += steps_in_a_cell(a)) {
        text_printf(&lines, "%zu\n", picture_word(p, a->steps[i].label));
    }
    picture_block(p, block, &lines);
}

typedef struct {
    const measurement *best;
    bool failed;
} square;

static void add_cells(picture *p, grid *g) {
    const size_t columns = cells_along(&g->across);
    const size_t rows = cells_along(&g->up);
    square *const squares = allocate(columns * rows, sizeof *squares);
    for (size_t i = 0; i < g->points.count; i++) {
        const measurement *const m = g->points.items[i];
        if (is_on_grid(&m->row)) {
            square *const s =
                &squares[cell_on(&g->up, &m->row) * columns + cell_on(&g->across, &m->row)];
            s->best = !s->best || measurement_beats(m, s->best) ? m : s->best;
            s->failed |= status_is_failure(m->row.status);
        }
    }
    // One entry off the map, because gnuplot refuses a block with no data.
    text cells = {0};
    text gaps = {0};
    text_add(&cells, "-9 -9 0 1 0 0\n");
    text_add(&gaps, "-9 -9 1 0\n");
    double high = 0;
    for (size_t i = 0; i < columns * rows; i++) {
        const measurement *const m = squares[i].best;
        if (m && cell_value(g, m) >= 0) {
            high = fmax(high, cell_value(g, m));
            text_printf(&cells, "%zu %zu %g %zu %d %d\n", i % columns, i / columns,
                        cell_value(g, m), picture_word(p, readable_rate(cell_value(g, m)).s),
                        m == g->best, squares[i].failed);
        } else if (m) {
            text_printf(&gaps, "%zu %zu %zu %d\n", i % columns, i / columns,
                        picture_word(p, STATUS_NAMES[m->row.status]), squares[i].failed);
        }
    }
    picture_block(p, "cells", &cells);
    picture_block(p, "gaps", &gaps);
    picture_number(p, "high", high > 0 ? high : 1);
    free(squares);
}

static bool has_failure(selection points) {
    for (size_t i = 0; i < points.count; i++) {
        if (status_is_failure(points.items[i]->row.status)) {
            return true;
        }
    }
    return false;
}

static void add_note(text *note, const grid *g) {
    const int64_t first_bytes = g->points.items[0]->row.bytes;
    const int64_t last_bytes = g->points.items[g->points.count - 1]->row.bytes;
    if (first_bytes != last_bytes) {
        text_printf(note, "From %s to %s. ", readable_bytes(first_bytes).s,
                    readable_bytes(last_bytes).s);
    } else if (first_bytes != ABSENT) {
        text_printf(note, "At %s. ", readable_bytes(first_bytes).s);
    }
    if (measurement_has_figure(g->best)) {
        text_add(note, "Best (framed): ");
        add_figure(note, &g->best->row);
        text_add(note, " at");
        add_shape(note, &g->best->row);
        text_add(note, ". ");
    }
    text_add(note, has_failure(g->points) ? "Cross: failed. " : "");
    if (MAX(g->across.count, g->up.count) > MOST_CELLS_ON_A_SIDE) {
        text_add(note, "A cell has the best of the sizes from its own to the next.");
    }
}

static void add_heat_map(gallery *pictures, const subject *s, grid *g, const answers *declared) {
    const result *const first = &g->points.items[0]->row;
    text kind = {0};
    text title = {0};
    text note = {0};
    add_work(&kind, first, strcmp(first->memory, "device") != 0, false);
    text_printf(&title, "%s%s%s%s: by global and local size", text_string(&kind),
                *first->data ? ", " : "", first->data, *first->data ? " data" : "");
    text_printf(&kind, " %s heat", first->data);
    add_note(&note, g);
    picture *const p = gallery_open(pictures, kind.bytes, 0, heat_gp, title.bytes);
    const bool says_little = !declared->is_tuned || g->across.count * g->up.count < FEW_CELLS;
    p->is_minor = (p->panel_count == 0 || p->is_minor) && says_little && !has_failure(g->points);
    const bool has_long_words = g->top.value / g->scale >= 1e4 || strchr(g->up.steps[0].label, 'x');
    p->is_broad |= g->across.count > MOST_NARROW_COLUMNS - (has_long_words ? 2U : 0U);
    picture_panel(p, s->heading, text_string(&note), MAX(60 + 24 * (int)cells_along(&g->up), 200));
    if (g->scale > 1) {
        picture_number(p, "axis_text",
                       (double)picture_word(p, g->scale == 1e6 ? "time (ms)" : "time (µs)"));
    } else {
        picture_axis(p, g->top.unit);
    }
    add_cells(p, g);
    add_ticks(p, "columns", &g->across);
    add_ticks(p, "rows", &g->up);
    picture_number(p, "is_time", !figure_is_rate(g->top));
    text_free(&kind);
    text_free(&title);
    text_free(&note);
}

// The size with the fullest grid; or all sizes, when it is the global size that sets them.
static void lay_out_fullest(grid *g, selection work) {
    selection fullest = {0};
    size_t most = 0;
    size_t sizes_with_locals = 0;
    for (selection rest = work; rest.count > 0;) {
        const selection size = selection_take(&rest, order_sizes);
        lay_out(g, size);
        sizes_with_locals += g->across.count > 1;
        if (g->across.count * g->up.count >= most) {
            most = g->across.count * g->up.count;
            fullest = size;
        }
    }
    lay_out(g, fullest);
    if (g->up.count < 2 && sizes_with_locals > 1) {
        lay_out(g, work);
    }
}

// A benchmark that is not tuned tries a few shapes by default, and gets a map only for more.
static bool is_worth_a_map(const grid *g, const answers *declared) {
    return declared->is_tuned ? g->across.count * g->up.count > 1
                              : g->across.count > 2 && has_figure_of_work(&g->best->row);
}

void add_heat_maps(gallery *g, const subject *s, selection benchmark, const answers *declared) {
    grid *const map = allocate(1, sizeof *map);
    while (benchmark.count > 0) {
        lay_out_fullest(map, selection_take(&benchmark, order_work));
        if (map->across.count > MOST_STEPS || map->up.count > MOST_STEPS) {
            complain("no heat map of %s: it has more than %d global or local sizes. Choose some "
                     "with --where.",
                     map->best->row.benchmark, MOST_STEPS);
        } else if (is_worth_a_map(map, declared)) {
            add_heat_map(g, s, map, declared);
        }
    }
    free(map);
}
