#include "compare/csv_views.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/cause.h"
#include "compare/views.h"
#include "dataset/point.h"

#define WORK_COLUMNS "benchmark,variant,memory,data,"
#define SHAPE_COLUMNS                                                                              \
    "global_size,local_size,unroll,vector_width,pattern_bytes,offset_bytes,params,"
#define LONG_COLUMNS                                                                               \
    WORK_COLUMNS "size_class,bytes," SHAPE_COLUMNS                                                 \
                 "status,gb_per_s,median_ns,ratio,verdict,repeats,failed_points,notes,"            \
                 "group,baseline,host,device,device_index,device_bus,driver,label,detail"
#define INTERVAL_COLUMNS "ratio_low,ratio_high,repeats_needed"

static const char *size_class(const comparison *c, const line *l, const result *row) {
    const bool cache_sized =
        c->settings->match == MATCH_POINTS ? is_cache_sized(row) : l->cache_sized;
    return row->bytes == ABSENT ? "" : cache_sized ? "cache" : "memory";
}

static void copy_cells(result *to, const result *from, const char *columns) {
    string_list names = {0};
    string_list_split(&names, columns, ",");
    for (size_t i = 0; i < names.count; i++) {
        copy_cell(to, from, column_named(names.items[i]));
    }
    string_list_free(&names);
}

// The columns that a line was matched by.
static const char *key_columns(const comparison *c) {
    return c->settings->match == MATCH_BEST    ? WORK_COLUMNS
           : c->settings->match == MATCH_SIZES ? WORK_COLUMNS "bytes"
                                               : WORK_COLUMNS "bytes," SHAPE_COLUMNS;
}

// Stands in for a group that has nothing on the line.
static result missing_row(const comparison *c, const line *l, const group *g) {
    result row = result_empty();
    copy_cells(&row, &l->key, key_columns(c));
    if (c->settings->by.count == 0) {
        copy_cells(&row, &g->first->row,
                   "host,device,device_index,device_bus,driver,label,model,device_part");
    }
    return row;
}

static void add_long_row(table *t, const comparison *c, const line *l, size_t g) {
    const entry *const e = &l->entries[g];
    const group *const owner = &c->groups[g];
    const result row = e->best ? measurement_row(e->best) : missing_row(c, l, owner);
    text cause = {0};
    add_cause(&cause, c, e);
    const cell extras[] = {
        text_cell(owner->name),
        text_cell(c->against_median ? "median" : c->groups[owner->family].name),
        rate_cell(e->ratio),
        text_cell(VERDICT_NAMES[e->judged.verdict]),
        count_cell(CELL_COUNT, e->best ? (int64_t)e->best->repeats : 0),
        count_cell(CELL_COUNT, (int64_t)e->failed),
        text_cell(size_class(c, l, e->best ? &row : &l->key)),
        text_cell(input_file_name(c->in, (e->best ? e->best : owner->first)->file)),
        rate_cell(e->judged.verdict == VERDICT_NONE ? NAN : e->judged.low),
        rate_cell(e->judged.verdict == VERDICT_NONE ? NAN : e->judged.high),
        count_unless_zero(e->judged.repeats_needed),
        text_cell(text_string(&cause)),
    };
    text storage = {0};
    for (size_t i = 0; i < t->headings.count; i++) {
        const char *const name = t->headings.items[i];
        const int extra = choice_index(LONG_EXTRAS, name);
        if (!e->best && strcasecmp(name, "status") == 0) {
            table_add(t, text_cell("missing"));
        } else {
            table_add(t, extra >= 0 ? extras[extra] : result_field(&row, name, &storage));
        }
    }
    text_free(&storage);
    text_free(&cause);
}

// A row of the long form. Against the median, the worst come first.
typedef struct {
    size_t place;
    double standing;
    size_t line, group;
} long_row;

static int by_standing(const void *left, const void *right) {
    const long_row *const a = left;
    const long_row *const b = right;
    return a->place != b->place         ? ORDER(a->place, b->place)
           : a->standing != b->standing ? ORDER(a->standing, b->standing)
                                        : ORDER(a->line, b->line);
}

// Failures, then gaps, then ratios.
static double standing_of(const entry *e) {
    return e->failed > 0     ? (entry_has_figure(e) ? -2 : -3)
           : !e->best        ? -1
           : isnan(e->ratio) ? INFINITY
                             : e->ratio;
}

table long_view(const comparison *c, const string_list *columns) {
    table t = {0};
    for (size_t i = 0; i < columns->count; i++) {
        string_list_add(&t.headings, columns->items[i]);
    }
    if (columns->count == 0) {
        table_add_headings(&t, LONG_COLUMNS);
        for (size_t i = SCHEMA_1_COLUMN_COUNT; i < COLUMN_COUNT; i++) {
            // Scripts count on the place of a column, so each release's follow all earlier ones.
            table_add_headings(&t, i == SCHEMA_2_COLUMN_COUNT ? INTERVAL_COLUMNS : "");
            string_list_add(&t.headings, COLUMNS[i].name);
        }
        table_add_headings(&t, "cause");
    }
    long_row *const rows = allocate(c->line_count * c->group_count, sizeof *rows);
    size_t count = 0;
    for (size_t i = 0; i < c->line_count; i++) {
        const entry *const entries = c->lines[i].entries;
        bool *const family_is_there = allocate(c->group_count, sizeof *family_is_there);
        for (size_t g = 0; g < c->group_count; g++) {
            family_is_there[c->groups[g].family] |= entries[g].best != NULL;
        }
        for (size_t place = 0; place < c->group_count; place++) {
            const size_t g = c->order[place];
            if (family_is_there[c->groups[g].family]) {
                rows[count++] = (long_row){place, standing_of(&entries[g]), i, g};
            }
        }
        free(family_is_there);
    }
    qsort(rows, c->against_median ? count : 0, sizeof *rows, by_standing);
    for (size_t i = 0; i < count; i++) {
        add_long_row(&t, c, &c->lines[rows[i].line], rows[i].group);
    }
    free(rows);
    return t;
}

// A cell without a figure in the line's unit says why.
static cell wide_cell(const entry *e, figure_unit unit) {
    if (!entry_has_figure(e)) {
        return text_cell(e->best ? STATUS_NAMES[e->best->row.status] : "");
    }
    const result *const row = &e->best->row;
    if (figure_of(row).unit != unit) {
        return text_cell(result_has_note(row, "zero-copy") ? "zero-copy" : "no rate");
    }
    const bool whole_run = !figure_is_rate(figure_of(row)) && row->operations <= 0;
    return whole_run ? count_cell(CELL_COUNT, row->median_ns) : rate_cell(figure_of(row).value);
}

// A line holds rates if any group has one.
static void add_wide_figures(table *t, const comparison *c, const line *l) {
    figure_unit unit = UNIT_NS;
    for (const entry *e = l->entries; WITHIN(e, l->entries, c->group_count); e++) {
        unit = entry_has_figure(e) && unit == UNIT_NS ? figure_of(&e->best->row).unit : unit;
    }
    table_add(t, text_cell(UNIT_NAMES[unit]));
    for (size_t place = 0; place < c->group_count; place++) {
        table_add(t, wide_cell(&l->entries[c->order[place]], unit));
    }
}

table wide_view(const comparison *c) {
    const matching match = c->settings->match;
    const bool per_device = c->line_count > 0 && *c->lines[0].device;
    table t = {0};
    table_add_headings(&t, key_columns(c));
    const size_t key_count = t.headings.count;
    table_add_headings(&t, per_device ? "device" : "");
    table_add_headings(&t, match == MATCH_BEST ? "sizes" : "");
    table_add_headings(&t, match == MATCH_POINTS ? "unit" : "size_class,unit");
    for (size_t place = 0; place < c->group_count; place++) {
        string_list_add(&t.headings, c->groups[c->order[place]].name);
    }
    text value = {0};
    for (const line *l = c->lines; WITHIN(l, c->lines, c->line_count); l++) {
        for (size_t i = 0; i < key_count; i++) {
            table_add(&t, result_cell(&l->key, column_named(t.headings.items[i])));
        }
        if (per_device) {
            table_add(&t, text_cell(l->device));
        }
        if (match == MATCH_BEST) {
            add_sizes(&value, l, c->order, c->group_count);
            table_take(&t, &value);
        }
        if (match != MATCH_POINTS) {
            table_add(&t, text_cell(size_class(c, l, &l->key)));
        }
        add_wide_figures(&t, c, l);
    }
    text_free(&value);
    return t;
}
