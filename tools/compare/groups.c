#include "compare/groups.h"

#include <stdlib.h>

#include "dataset/point.h"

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
}
