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

typedef struct {
    group group;
    size_t seen; // its number in order of first sight
    size_t section;
} sighting;

// By file, then by the clock, so that sorting a file's rows does not change the baseline.
static int order_sightings(const void *left, const void *right) {
    const sighting *const a = left;
    const sighting *const b = right;
    const int64_t a_index = a->group.first->row.device_index;
    const int64_t b_index = b->group.first->row.device_index;
    return a->group.is_host != b->group.is_host   ? ORDER(a->group.is_host, b->group.is_host)
           : a->section != b->section             ? ORDER(a->section, b->section)
           : a->group.started != b->group.started ? ORDER(a->group.started, b->group.started)
           : a_index != b_index                   ? ORDER(a_index, b_index)
                                                  : ORDER(a->seen, b->seen);
}

static void count_in(sighting *s, const measurement *m) {
    const result *const first = &s->group.first->row;
    const int order = order_setups(&m->row, first);
    if ((order != 0 ? order : order_points(&m->row, first)) < 0) {
        s->group.first = m;
    }
    s->group.started = MIN(s->group.started, m->started);
    s->group.points++;
    s->group.failed += status_is_failure(m->row.status);
}

static sighting *sight_groups(comparison *c) {
    sighting *sightings = allocate(1, sizeof *sightings);
    numbering numbers = {0};
    for (size_t i = 0; i < c->data->count; i++) {
        const measurement *const m = &c->data->items[i];
        const size_t number = numbering_of(&numbers, group_hash(c, m));
        if (number >= MOST_GROUPS) {
            die(EXIT_BAD_INPUT,
                "there are more than %d groups. Regroup with --by, or choose rows "
                "with --where.",
                MOST_GROUPS);
        }
        if (number == c->group_count) {
            const bool is_host = c->settings->by.count == 0 && is_host_row(&m->row);
            sightings = room_for_one_more(sightings, c->group_count++, sizeof *sightings);
            sightings[number] = (sighting){
                {.first = m, .is_host = is_host, .started = m->started}, number, m->section};
        }
        count_in(&sightings[number], m);
        c->group_of[i] = number;
    }
    numbering_free(&numbers);
    return sightings;
}

void find_groups(comparison *c) {
    c->group_of = arena_take(&c->memory, c->data->count * sizeof *c->group_of);
    sighting *const sightings = sight_groups(c);
    qsort(sightings, c->group_count, sizeof *sightings, order_sightings);
    c->groups = arena_take(&c->memory, c->group_count * sizeof *c->groups);
    c->order = arena_take(&c->memory, c->group_count * sizeof *c->order);
    size_t *const renumbered = allocate(c->group_count, sizeof *renumbered);
    for (size_t g = 0; g < c->group_count; g++) {
        c->groups[g] = sightings[g].group;
        c->groups[g].family = c->order[g] = g;
        renumbered[sightings[g].seen] = g;
    }
    for (size_t i = 0; i < c->data->count; i++) {
        c->group_of[i] = renumbered[c->group_of[i]];
    }
    free(renumbered);
    free(sightings);
}
