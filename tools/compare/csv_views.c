#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/views.h"
#include "dataset/point.h"

#define WORK_COLUMNS "benchmark,variant,memory,data,"
#define SHAPE_COLUMNS                                                                              \
    "global_size,local_size,unroll,vector_width,pattern_bytes,offset_bytes,params,"
#define LONG_COLUMNS                                                                               \
    WORK_COLUMNS "size_class,bytes," SHAPE_COLUMNS                                                 \
                 "status,gb_per_s,median_ns,ratio,verdict,repeats,failed_points,notes,"            \
                 "group,baseline,host,device,device_index,device_bus,driver,label,detail"

static const char *size_class(const comparison *c, const line *l, const result *row) {
    const bool cache_sized =
        c->settings->match == MATCH_POINTS ? is_cache_sized(row) : l->cache_sized;
    return row->bytes == ABSENT ? "" : cache_sized ? "cache" : "memory";
}

// Stands in for a group that has nothing on the line.
static result missing_row(const comparison *c, const line *l, const group *g) {
    const result *const from = &g->first->row;
    result row = result_empty();
    row.benchmark = l->key.benchmark;
    row.variant = l->key.variant;
    row.memory = l->key.memory;
    row.data = l->key.data;
    if (c->settings->match != MATCH_BEST) {
        row.bytes = l->key.bytes;
    }
    if (c->settings->match == MATCH_POINTS) {
        row.global_size = l->key.global_size;
        row.local_size = l->key.local_size;
        row.unroll = l->key.unroll;
        row.vector_width = l->key.vector_width;
        row.pattern_bytes = l->key.pattern_bytes;
        row.offset_bytes = l->key.offset_bytes;
        row.params = l->key.params;
    }
    if (c->settings->by.count == 0) {
        row.host = from->host;
        row.device = from->device;
        row.device_index = from->device_index;
        row.device_bus = from->device_bus;
        row.driver = from->driver;
        row.label = from->label;
    }
    return row;
}

static void add_long_row(table *t, const comparison *c, const line *l, size_t g) {
    const entry *const e = &l->entries[g];
    const group *const owner = &c->groups[g];
    const result row = e->best ? measurement_row(e->best) : missing_row(c, l, owner);
    const cell extras[] = {
        text_cell(owner->name),
        text_cell(c->against_median ? "median" : c->groups[owner->family].name),
        rate_cell(e->ratio),
        text_cell(verdict_name(e->verdict)),
        count_cell(CELL_COUNT, e->best ? (int64_t)e->best->repeats : 0),
        count_cell(CELL_COUNT, (int64_t)e->failed),
        text_cell(size_class(c, l, e->best ? &row : &l->key)),
        text_cell(input_file_name(c->in, (e->best ? e->best : owner->first)->file)),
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
}

// For each line and family, whether any of its groups has something there.
static bool *lines_of_families(const comparison *c) {
    bool *const present = allocate(c->line_count * c->group_count, sizeof *present);
    for (size_t i = 0; i < c->line_count; i++) {
        for (size_t g = 0; g < c->group_count; g++) {
            present[i * c->group_count + c->groups[g].family] |=
                c->lines[i].entries[g].best != NULL;
        }
    }
    return present;
}

typedef struct {
    size_t line;
    double standing; // failures, then gaps, then ratios
} ranked_line;

static int by_standing(const void *left, const void *right) {
    const ranked_line *const a = left;
    const ranked_line *const b = right;
    return a->standing != b->standing ? ORDER(a->standing, b->standing) : ORDER(a->line, b->line);
}

static void add_worst_first(table *t, const comparison *c, const bool *present) {
    ranked_line *const ranked = allocate(c->line_count, sizeof *ranked);
    for (size_t place = 0; place < c->group_count; place++) {
        const size_t g = c->order[place];
        size_t count = 0;
        for (size_t i = 0; i < c->line_count; i++) {
            const entry *const e = &c->lines[i].entries[g];
            const double standing = e->failed > 0     ? (entry_has_figure(e) ? -2 : -3)
                                    : !e->best        ? -1
                                    : isnan(e->ratio) ? INFINITY
                                                      : e->ratio;
            if (present[i * c->group_count + c->groups[g].family]) {
                ranked[count++] = (ranked_line){i, standing};
            }
        }
        qsort(ranked, count, sizeof *ranked, by_standing);
        for (size_t i = 0; i < count; i++) {
            add_long_row(t, c, &c->lines[ranked[i].line], g);
        }
    }
    free(ranked);
}

table long_view(const comparison *c, const string_list *columns) {
    table t = {0};
    table_add_headings(&t, columns->count == 0 ? LONG_COLUMNS : "");
    for (size_t i = 0; i < columns->count; i++) {
        string_list_add(&t.headings, columns->items[i]);
    }
    bool *const present = lines_of_families(c);
    if (c->against_median) {
        add_worst_first(&t, c, present);
    }
    for (size_t i = 0; !c->against_median && i < c->line_count; i++) {
        for (size_t g = 0; g < c->group_count; g++) {
            if (present[i * c->group_count + c->groups[g].family]) {
                add_long_row(&t, c, &c->lines[i], g);
            }
        }
    }
    free(present);
    return t;
}

// A line holds rates if any group has one. A cell without such a figure says why.
static void add_wide_figures(table *t, const comparison *c, const line *l) {
    bool rated = false;
    for (size_t g = 0; g < c->group_count; g++) {
        rated |= entry_has_figure(&l->entries[g]) && l->entries[g].best->row.gb_per_s > 0;
    }
    table_add(t, text_cell(rated ? "GB/s" : "ns"));
    for (size_t place = 0; place < c->group_count; place++) {
        const entry *const e = &l->entries[c->order[place]];
        if (!entry_has_figure(e)) {
            table_add(t, text_cell(e->best ? STATUS_NAMES[e->best->row.status] : ""));
        } else if (!rated) {
            table_add(t, count_cell(CELL_COUNT, e->best->row.median_ns));
        } else if (e->best->row.gb_per_s > 0) {
            table_add(t, rate_cell(e->best->row.gb_per_s));
        } else {
            table_add(t, text_cell(result_has_note(&e->best->row, "zero-copy") ? "zero-copy"
                                                                               : "no rate"));
        }
    }
}

table wide_view(const comparison *c) {
    const matching match = c->settings->match;
    const bool per_device = c->line_count > 0 && *c->lines[0].device;
    table t = {0};
    table_add_headings(&t, WORK_COLUMNS);
    table_add_headings(&t, match == MATCH_BEST ? "" : "bytes");
    table_add_headings(&t, match == MATCH_POINTS ? SHAPE_COLUMNS : "");
    const size_t key_count = t.headings.count;
    table_add_headings(&t, per_device ? "device" : "");
    table_add_headings(&t, match == MATCH_BEST ? "sizes" : "");
    table_add_headings(&t, match == MATCH_POINTS ? "unit" : "size_class,unit");
    for (size_t place = 0; place < c->group_count; place++) {
        string_list_add(&t.headings, c->groups[c->order[place]].name);
    }
    text value = {0};
    for (const line *l = c->lines; l < c->lines + c->line_count; l++) {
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
