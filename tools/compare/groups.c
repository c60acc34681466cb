#include "compare/steps.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "dataset/anonymous.h"
#include "dataset/point.h"

enum { TRAIT_DEVICE, TRAIT_LABEL, TRAIT_COUNT = 8 }; // places among the values of add_name

static void add_name(text *name, const comparison *c, const group *g, unsigned traits) {
    const result *const row = &g->first->row;
    char index[32] = "";
    char operand[32];
    if (row->device_index != ABSENT) {
        snprintf(index, sizeof index, "#%" PRId64, row->device_index);
    }
    snprintf(operand, sizeof operand, "(%zu)", g->first->file + 1); // for a file named twice
    const char *const file = input_file_name(c->in, g->first->file);
    const char *const values[TRAIT_COUNT] = {row->device, row->label,      row->host, row->driver,
                                             index,       row->device_bus, file,      operand};
    text_add(name, g->is_host ? "host code" : "");
    for (unsigned which = 0; which < TRAIT_COUNT; which++) {
        if (traits & 1U << which && *values[which]) {
            text_join(name, " ", "");
            text_add_line(name, values[which]);
        }
    }
    if (name->length == 0) {
        text_add(name, traits & 1U << TRAIT_LABEL ? "(no label)" : "(unnamed)");
    }
}

static size_t distinct_names(const comparison *c, bool hosts, unsigned traits) {
    numbering names = {0};
    text name = {0};
    for (const group *g = c->groups; WITHIN(g, c->groups, c->group_count); g++) {
        if (g->is_host == hosts) {
            text_clear(&name);
            add_name(&name, c, g, traits);
            numbering_of(&names, hash_string(0, name.bytes));
        }
    }
    const size_t count = names.count;
    numbering_free(&names);
    text_free(&name);
    return count;
}

static unsigned telling_traits(const comparison *c, bool hosts) {
    unsigned traits = c->settings->names_have_labels ? 1U << TRAIT_LABEL : 0;
    size_t distinct = MAX(distinct_names(c, hosts, traits), 1);
    for (unsigned which = 0; which < TRAIT_COUNT; which++) {
        const size_t with = distinct_names(c, hosts, traits | 1U << which);
        if (with > distinct) {
            traits |= 1U << which;
            distinct = with;
        }
    }
    return traits || hosts ? traits : 1U << TRAIT_DEVICE;
}

static void add_name_by_columns(text *name, const comparison *c, const group *g) {
    const string_list *const by = &c->settings->by;
    text storage = {0};
    for (size_t i = 0; i < by->count; i++) {
        const cell value = strcasecmp(by->items[i], "file") == 0
                               ? text_cell(input_file_name(c->in, g->first->file))
                               : result_field(&g->first->row, by->items[i], &storage);
        text_join(name, " ", "");
        if (cell_is_empty(value)) {
            text_printf(name, "(no %s)", by->items[i]);
            continue;
        }
        if (value.kind != CELL_TEXT) {
            text_printf(name, "%s=", by->items[i]);
        }
        cell_add_readable(name, value);
    }
    text_free(&storage);
}

static void name_groups(comparison *c) {
    const unsigned traits[2] = {telling_traits(c, false), telling_traits(c, true)};
    text name = {0};
    for (group *g = c->groups; WITHIN(g, c->groups, c->group_count); g++) {
        text_clear(&name);
        if (c->settings->by.count > 0) {
            add_name_by_columns(&name, c, g);
        } else {
            add_name(&name, c, g, traits[g->is_host]);
        }
        g->name = arena_copy(&c->memory, name.bytes);
    }
    text_free(&name);
}

const group *groups_without_hosts(const comparison *c, arena *memory) {
    dataset firsts = {.items = allocate(c->group_count, sizeof(measurement)),
                      .count = c->group_count};
    input in = {0};
    for (size_t i = 0; i < c->in->files.count; i++) {
        string_list_add(&in.files, c->in->files.items[i]);
    }
    comparison renamed = {
        .in = &in, .settings = c->settings, .group_count = c->group_count, .memory = *memory};
    renamed.groups = arena_take(&renamed.memory, c->group_count * sizeof(group));
    for (size_t g = 0; g < c->group_count; g++) {
        firsts.items[g] =
            (measurement){.row = c->groups[g].first->row, .file = c->groups[g].first->file};
        renamed.groups[g] = (group){.first = &firsts.items[g], .is_host = c->groups[g].is_host};
    }
    hide_hosts(&firsts, &in);
    name_groups(&renamed);
    *memory = renamed.memory;
    dataset_free(&firsts);
    input_free(&in);
    return renamed.groups;
}

static uint64_t group_hash(const comparison *c, const measurement *m) {
    const string_list *const by = &c->settings->by;
    const uint64_t hash =
        by->count > 0
            ? fields_hash(&m->row, by)
            : hash_string(hash_string(result_device_hash(&m->row), m->row.driver), m->row.label);
    const size_t file = groups_go_by_file(c->settings) ? m->file : 0;
    return hash_bytes(hash, &file, sizeof file);
}

// By file, then by the clock, so that sorting a file's rows does not change the baseline.
static int order_groups(const void *left, const void *right) {
    const group *const a = left;
    const group *const b = right;
    const int64_t a_index = a->first->row.device_index;
    const int64_t b_index = b->first->row.device_index;
    return a->is_host != b->is_host   ? ORDER(a->is_host, b->is_host)
           : a->section != b->section ? ORDER(a->section, b->section)
           : a->started != b->started ? ORDER(a->started, b->started)
           : a_index != b_index       ? ORDER(a_index, b_index)
                                      : ORDER(a->family, b->family);
}

static void count_in(group *g, const measurement *m) {
    const int order = order_setups(&m->row, &g->first->row);
    if ((order != 0 ? order : order_points(&m->row, &g->first->row)) < 0) {
        g->first = m;
    }
    g->started = MIN(g->started, m->started);
    g->points++;
    g->failed += status_is_failure(m->row.status);
}

void find_groups(comparison *c) {
    c->groups = arena_take(&c->memory, MIN(c->data->count, MOST_GROUPS) * sizeof *c->groups);
    c->group_of = arena_take(&c->memory, c->data->count * sizeof *c->group_of);
    numbering seen = {0};
    for (size_t i = 0; i < c->data->count; i++) {
        const measurement *const m = &c->data->items[i];
        const size_t number = c->group_of[i] = numbering_of(&seen, group_hash(c, m));
        if (number >= MOST_GROUPS) {
            die(EXIT_BAD_INPUT,
                "there are more than %d groups. Regroup with --by, or choose rows with --where.",
                MOST_GROUPS);
        }
        if (number == c->group_count) {
            c->groups[c->group_count++] =
                (group){.first = m,
                        .is_host = c->settings->by.count == 0 && is_host_row(&m->row),
                        .family = number,
                        .section = m->section,
                        .started = m->started};
        }
        count_in(&c->groups[number], m);
    }
    numbering_free(&seen);
    qsort(c->groups, c->group_count, sizeof *c->groups, order_groups);
    c->order = arena_take(&c->memory, c->group_count * sizeof *c->order);
    size_t *const renumbered = arena_take(&c->memory, c->group_count * sizeof *renumbered);
    for (size_t g = 0; g < c->group_count; g++) {
        renumbered[c->groups[g].family] = g;
        c->groups[g].family = c->order[g] = g;
    }
    for (size_t i = 0; i < c->data->count; i++) {
        c->group_of[i] = renumbered[c->group_of[i]];
    }
    name_groups(c);
}
