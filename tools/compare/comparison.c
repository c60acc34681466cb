// Puts a comparison together, and works out its ratios and verdicts.
#include "compare/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "dataset/point.h"

bool groups_go_by_file(const compare_settings *settings) {
    for (size_t i = 0; i < settings->by.count; i++) {
        if (strcasecmp(settings->by.items[i], "file") == 0) {
            return true;
        }
    }
    return settings->by.count == 0;
}

void comparison_load(dataset *data, input *in, const compare_settings *settings,
                     const string_list *shown, name_check *names) {
    const pooling how = {.by = &settings->by,
                         .per_setup = settings->by.count == 0,
                         .per_file = groups_go_by_file(settings),
                         .needed = "notes host label driver device_type",
                         .shown = shown,
                         .names = names};
    dataset_load(data, in, &how);
}

bool entry_has_figure(const entry *e) {
    return e->best && measurement_has_figure(e->best);
}

bool has_newly_failed(const comparison *c, const line *l, size_t g) {
    const entry *const e = &l->entries[g];
    const size_t before = c->against_median ? 0 : l->entries[c->groups[g].family].failed;
    return e->baseline_has_figure && e->failed > before;
}

size_t family_size(const comparison *c, size_t family) {
    size_t size = 0;
    for (size_t g = 0; g < c->group_count; g++) {
        size += c->groups[g].family == family;
    }
    return size;
}

// What the entries of one family are set against on one line.
typedef struct {
    const measurement *source; // NULL when there is nothing
    result row;                // its row; for a median of two, with the figure between theirs
} reference;

static int by_rank(const void *left, const void *right) {
    const measurement *const a = *(const measurement *const *)left;
    const measurement *const b = *(const measurement *const *)right;
    return measurement_beats(b, a) - measurement_beats(a, b);
}

static reference median_reference(const measurement **figures, size_t count) {
    if (count == 0) {
        return (reference){0};
    }
    qsort(figures, count, sizeof *figures, by_rank);
    reference median = {figures[(count - 1) / 2], figures[(count - 1) / 2]->row};
    const result *const other = &figures[count / 2]->row;
    if (other->gb_per_s > 0) {
        median.row.gb_per_s = (median.row.gb_per_s + other->gb_per_s) / 2;
    }
    if (other->bytes == median.row.bytes && other->median_ns >= 0 && median.row.median_ns >= 0) {
        median.row.median_ns += (other->median_ns - median.row.median_ns) / 2;
    }
    return median;
}

static void judge(const comparison *c, entry *e, const reference *against) {
    e->ratio = NAN;
    e->baseline_has_figure = against->source != NULL;
    if (!entry_has_figure(e) || !against->source) {
        return;
    }
    // One size can fit one device's cache and not another's. On one model it is the same work.
    const result *const row = &e->best->row;
    if (is_cache_sized(row) != is_cache_sized(&against->row) &&
        (strcmp(row->device, against->row.device) != 0 || row->bytes != against->row.bytes) &&
        !c->settings->own_device) {
        return;
    }
    e->ratio = speed_ratio(row, &against->row);
    if (c->against_median || e->best != against->source) {
        e->verdict =
            verdict_of(e->ratio, e->best, against->source, c->settings->threshold_percent / 100);
    }
}

// Squares, so that one line at half speed outweighs many that noise has moved a little.
static void count_shortfall(group *g, const entry *e, bool most_have_figure) {
    const bool missing = most_have_figure && !entry_has_figure(e);
    const double ratio = missing ? 0.5 : e->ratio;
    g->missing += missing && e->failed == 0;
    g->shortfall += ratio < 1 ? log(ratio) * log(ratio) : 0;
}

static void judge_family(comparison *c, size_t family, const size_t *members, size_t count) {
    const measurement **const figures = allocate(count, sizeof *figures);
    for (line *l = c->lines; l < c->lines + c->line_count; l++) {
        size_t figure_count = 0;
        for (size_t i = 0; i < count; i++) {
            const entry *const e = &l->entries[members[i]];
            if (entry_has_figure(e) && (c->against_median || members[i] == family)) {
                figures[figure_count++] = e->best;
            }
        }
        const reference against = median_reference(figures, figure_count);
        for (size_t i = 0; i < count; i++) {
            entry *const e = &l->entries[members[i]];
            judge(c, e, &against);
            count_shortfall(&c->groups[members[i]], e, 2 * figure_count > count);
        }
    }
    free(figures);
}

static int worst_first(const void *left, const void *right) {
    const group *const a = *(const group *const *)left;
    const group *const b = *(const group *const *)right;
    // Host variants follow the devices: a fleet is checked for its cards.
    return a->failed != b->failed         ? ORDER(b->failed, a->failed)
           : a->is_host != b->is_host     ? ORDER(a->is_host, b->is_host)
           : a->shortfall != b->shortfall ? ORDER(b->shortfall, a->shortfall)
                                          : strverscmp(a->name, b->name);
}

static void put_worst_first(comparison *c) {
    const group **const sorted = allocate(c->group_count, sizeof *sorted);
    for (size_t g = 0; g < c->group_count; g++) {
        sorted[g] = &c->groups[g];
    }
    qsort(sorted, c->group_count, sizeof *sorted, worst_first);
    for (size_t g = 0; g < c->group_count; g++) {
        c->order[g] = (size_t)(sorted[g] - c->groups);
    }
    free(sorted);
}

size_t family_members(const comparison *c, size_t family, size_t *members) {
    size_t count = 0;
    if (!c->against_median && c->groups[family].family == family) {
        members[count++] = family;
    }
    for (size_t i = 0; i < c->group_count; i++) {
        const size_t g = c->order[i];
        if (c->groups[g].family == family && (c->against_median || g != family)) {
            members[count++] = g;
        }
    }
    return count;
}

comparison comparison_make(const dataset *data, const input *in, const compare_settings *settings) {
    comparison c = {data, in, settings};
    find_groups(&c);
    name_groups(&c);
    choose_baselines(&c);
    match_lines(&c);
    size_t *const members = allocate(c.group_count, sizeof *members);
    for (size_t family = 0; family < c.group_count; family++) {
        if (c.groups[family].family == family) {
            judge_family(&c, family, members, family_members(&c, family, members));
        }
    }
    free(members);
    if (c.against_median) {
        put_worst_first(&c);
    }
    return c;
}

void comparison_free(comparison *c) {
    free(c->lines);
    arena_free(&c->memory);
}
