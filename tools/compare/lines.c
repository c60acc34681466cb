#include "compare/steps.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "dataset/point.h"
#include "record/fitting.h"

typedef struct {
    const measurement *m;
    size_t group;
    result key; // its row without the columns that make the groups
    const char *device;
    bool cache_sized;
} member;

typedef struct {
    member *items;
    size_t count;
} members;

static const char *params_without(comparison *c, const char *params, const char *name) {
    string_list words = {0};
    string_list_split(&words, params, " ");
    text rest = {0};
    for (size_t i = 0; i < words.count; i++) {
        text value = {0};
        if (!params_find(words.items[i], name, &value)) {
            text_join(&rest, " ", words.items[i]);
        }
        text_free(&value);
    }
    const char *const kept =
        rest.length == strlen(params) ? params : arena_copy(&c->memory, text_string(&rest));
    text_free(&rest);
    string_list_free(&words);
    return kept;
}

// Two runs may have fitted one point differently.
static result as_planned(comparison *c, const result *row) {
    const fitted_columns planned = result_planned(row);
    const size_t own = params_own_length(row->params);
    result key = *row;
    key.bytes = c->settings->match == MATCH_BEST ? row->bytes : planned.bytes;
    key.global_size = planned.global_size;
    key.local_size = planned.local_size;
    if (row->params[own]) {
        char *const params = arena_take(&c->memory, own + 1);
        memcpy(params, row->params, own);
        params[own] = '\0';
        key.params = params;
    }
    return key;
}

static result key_of(comparison *c, const result *ran) {
    const result none = result_empty();
    const result planned = as_planned(c, ran);
    const result *const row = &planned;
    result key = planned;
    for (size_t i = 0; i < c->settings->by.count; i++) {
        const char *const name = c->settings->by.items[i];
        const char *const params = params_without(c, key.params, name);
        const column *const which = params == key.params ? column_named(name) : NULL;
        key.params = params;
        if (which && which->kind != CELL_STATUS) {
            copy_cell(&key, &none, which);
        }
    }
    // The size, the unrolling and the width fix the number of work-items between them.
    if (key.bytes != row->bytes || key.unroll != row->unroll ||
        key.vector_width != row->vector_width) {
        key.global_size = ABSENT;
    }
    return key;
}

static void add_device(text *out, const result *row, bool with_host) {
    text_printf(out, "%s%s%s", with_host ? row->host : "", with_host ? " " : "", row->device);
    if (row->device_index != ABSENT) {
        text_printf(out, " #%" PRId64, row->device_index);
    }
}

// Whether some group holds several devices, and some device is in several groups.
static bool devices_cross_groups(const comparison *c, bool with_host) {
    numbering devices = {0};
    numbering pairs = {0};
    numbering groups = {0};
    text name = {0};
    for (size_t i = 0; i < c->data->count; i++) {
        if (!is_host_row(&c->data->items[i].row)) {
            text_clear(&name);
            add_device(&name, &c->data->items[i].row, with_host);
            numbering_of(&devices, hash_string(0, name.bytes));
            numbering_of(&pairs, hash_string(c->group_of[i] << 8, name.bytes));
            numbering_of(&groups, c->group_of[i]);
        }
    }
    const bool crossed = pairs.count > groups.count && pairs.count > devices.count;
    numbering_free(&devices);
    numbering_free(&pairs);
    numbering_free(&groups);
    text_free(&name);
    return crossed;
}

static int order_members(const void *left, const void *right) {
    const member *const a = left;
    const member *const b = right;
    const int order = compare_naturally(a->device, b->device);
    return order != 0 ? order : order_points(&a->key, &b->key);
}

// With --by label, say, a group may hold a GPU and a CPU. Each then gets lines of its own.
static members sorted_members(comparison *c) {
    const bool regrouped = c->settings->by.count > 0;
    const bool with_host = regrouped && devices_cross_groups(c, true);
    const bool per_device = with_host || (regrouped && devices_cross_groups(c, false));
    members all = {allocate(c->data->count, sizeof *all.items), c->data->count};
    text name = {0};
    for (size_t i = 0; i < all.count; i++) {
        const measurement *const m = &c->data->items[i];
        all.items[i] = (member){m, c->group_of[i], key_of(c, &m->row), "", is_cache_sized(&m->row)};
        if (per_device) {
            text_clear(&name);
            add_device(&name, &m->row, with_host);
            all.items[i].device = arena_copy(&c->memory, name.bytes);
        }
    }
    text_free(&name);
    qsort(all.items, all.count, sizeof *all.items, order_members);
    return all;
}

// Rows that did not run carry no note. They are cache-sized if their group's ok rows say so or,
// where it has none, those of any group.
static void classify_failures(const comparison *c, members series) {
    struct {
        bool has_ok;
        int64_t cache_bytes;
    } *const known = allocate(c->group_count + 1, sizeof *known);
    for (const member *m = series.items; WITHIN(m, series.items, series.count); m++) {
        known[m->group].has_ok |= m->m->row.status == STATUS_OK;
        const size_t places[] = {m->group, c->group_count};
        for (size_t i = 0; m->cache_sized && i < COUNT_OF(places); i++) {
            known[places[i]].cache_bytes = MAX(known[places[i]].cache_bytes, m->m->row.bytes);
        }
    }
    for (member *m = series.items; WITHIN(m, series.items, series.count); m++) {
        const int64_t limit = known[known[m->group].has_ok ? m->group : c->group_count].cache_bytes;
        m->cache_sized |= m->m->row.status != STATUS_OK && limit > 0 && m->m->row.bytes <= limit;
    }
    free(known);
}

static line *add_line(comparison *c, const member *like, bool cache_sized) {
    if ((c->line_count + 1) * c->group_count > MOST_ENTRIES) {
        die(EXIT_BAD_INPUT, "lines times groups is past the limit of %d. Choose rows with --where.",
            MOST_ENTRIES);
    }
    c->lines = room_for_one_more(c->lines, c->line_count, sizeof *c->lines);
    line *const added = &c->lines[c->line_count++];
    *added = (line){like->key, like->device, .cache_sized = cache_sized,
                    .entries = arena_take(&c->memory, c->group_count * sizeof(entry))};
    return added;
}

static void enter(line *l, const member *m) {
    entry *const e = &l->entries[m->group];
    e->failed += status_is_failure(m->m->row.status);
    if (!e->best || measurement_beats(m->m, e->best)) {
        e->best = m->m;
    }
}

// A line for each point, or for each size and side of the cache.
static void match_exactly(comparison *c, members series) {
    const bool points = c->settings->match == MATCH_POINTS;
    size_t open[2] = {SIZE_MAX, SIZE_MAX};
    for (const member *m = series.items; WITHIN(m, series.items, series.count); m++) {
        if (m > series.items && (points ? order_points : order_sizes)(&m->key, &m[-1].key) != 0) {
            open[0] = open[1] = SIZE_MAX;
        }
        const bool side = !points && m->cache_sized;
        if (open[side] == SIZE_MAX) {
            add_line(c, m, side);
            open[side] = c->line_count - 1;
        }
        enter(&c->lines[open[side]], m);
    }
}

static bool ran_on_side(const member *m, bool cache_sized) {
    return m->m->row.status != STATUS_SKIPPED && m->cache_sized == cache_sized;
}

// A group's part in one line of a series.
typedef struct {
    bool present;
    int64_t bytes;
    const member *last_counted;
} part;

// Moves every part to the largest size that all groups have, if there is one.
static void prefer_common_size(members series, bool cache_sized, part *parts, size_t present) {
    size_t sharing = 0;
    for (const member *m = series.items + series.count; m-- > series.items;) {
        if (m + 1 < series.items + series.count && m[1].key.bytes != m->key.bytes) {
            sharing = 0;
        }
        part *const p = &parts[m->group];
        if (!ran_on_side(m, cache_sized) ||
            (p->last_counted && p->last_counted->key.bytes == m->key.bytes)) {
            continue;
        }
        p->last_counted = m;
        if (++sharing == present) {
            for (const member *other = series.items; WITHIN(other, series.items, series.count);
                 other++) {
                parts[other->group].bytes = m->key.bytes;
            }
            return;
        }
    }
}

// Adds the line of each group's best on one side of the cache, if any group ran there.
static void match_side(comparison *c, members series, bool cache_sized) {
    part *const parts = allocate(c->group_count, sizeof *parts);
    size_t present = 0;
    bool all_level = true;
    for (const member *m = series.items; WITHIN(m, series.items, series.count); m++) {
        if (ran_on_side(m, cache_sized)) {
            present += !parts[m->group].present;
            parts[m->group] = (part){true, m->key.bytes};
            all_level &= m->m->row.status != STATUS_OK || figure_is_rate(figure_of(&m->m->row));
        }
    }
    for (const member *m = series.items; WITHIN(m, series.items, series.count); m++) {
        all_level &= !ran_on_side(m, cache_sized) || m->key.bytes != parts[m->group].bytes ||
                     has_levelled_off(&m->m->row);
    }
    // Past the cache a rate has levelled off, so each group's largest size serves. A rate within
    // it, and any time, depends on the size.
    if (!all_level) {
        prefer_common_size(series, cache_sized, parts, present);
    }
    line *const l = present > 0 ? add_line(c, series.items, cache_sized) : NULL;
    for (const member *m = series.items; l && WITHIN(m, series.items, series.count); m++) {
        if (ran_on_side(m, cache_sized) && m->key.bytes == parts[m->group].bytes) {
            enter(l, m);
        }
    }
    free(parts);
}

static void match_best(comparison *c, members series) {
    const size_t first = c->line_count;
    if (is_best_at_any_size(&series.items->m->row)) {
        line *const l = add_line(c, series.items, false);
        for (const member *m = series.items; WITHIN(m, series.items, series.count); m++) {
            enter(l, m);
            l->cache_sized |= m->cache_sized;
        }
        return;
    }
    match_side(c, series, false);
    // The cache gets a line only for the sake of a group that has nothing larger.
    for (const member *m = series.items; WITHIN(m, series.items, series.count); m++) {
        if (ran_on_side(m, true) &&
            (c->line_count == first || !c->lines[first].entries[m->group].best)) {
            match_side(c, series, true);
            break;
        }
    }
    if (c->line_count == first) {
        add_line(c, series.items, false);
    }
    for (const member *m = series.items + series.count; m-- > series.items;) {
        if (m->m->row.status == STATUS_SKIPPED && !c->lines[first].entries[m->group].best) {
            enter(&c->lines[first], m);
        }
    }
}

// A line's words name its memory and data only where the lines of its benchmark differ in them.
static void describe_lines(comparison *c) {
    const line *const last = c->lines + c->line_count;
    text words = {0};
    for (line *l = c->lines, *end = l; l < last;) {
        bool memory = false;
        bool data = false;
        for (; end < last && order_benchmarks(&end->key, &l->key) == 0; end++) {
            memory |= strcmp(end->key.memory, l->key.memory) != 0;
            data |= strcmp(end->key.data, l->key.data) != 0;
        }
        for (; l < end; l++) {
            text_clear(&words);
            add_work(&words, &l->key, memory && strcmp(l->key.memory, "device") != 0, data);
            l->work = arena_copy(&c->memory, words.bytes);
        }
    }
    text_free(&words);
}

void match_lines(comparison *c) {
    const members all = sorted_members(c);
    for (member *first = all.items, *end = first; WITHIN(first, all.items, all.count);
         first = end) {
        while (WITHIN(end, all.items, all.count) && strcmp(end->device, first->device) == 0 &&
               order_work(&end->key, &first->key) == 0) {
            end++;
        }
        const members series = {first, (size_t)(end - first)};
        classify_failures(c, series);
        (c->settings->match == MATCH_BEST ? match_best : match_exactly)(c, series);
    }
    free(all.items);
    describe_lines(c);
}
