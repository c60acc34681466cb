#include "dataset/ranking.h"

#include <math.h>
#include <stdlib.h>

#include "dataset/point.h"
#include "record/failure.h"

uint64_t contest_hash(const result *row) {
    const uint64_t parts[] = {result_device_hash(row), problem_hash(row),
                              names_its_problem(row) ? 0 : (uint64_t)row->bytes};
    uint64_t hash = hash_bytes(0, parts, sizeof parts);
    const char *const words[] = {row->benchmark, names_its_problem(row) ? "" : row->variant,
                                 row->memory, row->data};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        hash = hash_string(hash, words[i]);
    }
    return hash;
}

// Problems go by their values, whichever kernel and shape won.
static int order_problems(const result *a, const result *b) {
    text left = {0};
    text right = {0};
    problem_add(&left, a);
    problem_add(&right, b);
    const int order = order_text(text_string(&left), text_string(&right));
    text_free(&left);
    text_free(&right);
    return order;
}

static int order_groups(const result *a, const result *b, const string_list *by) {
    if (by->count > 0) {
        return order_fields(a, b, by);
    }
    int order = order_devices(a, b);
    order = order != 0 ? order : order_benchmarks(a, b);
    order = order != 0 || (!*a->params && !*b->params) ? order : order_problems(a, b);
    return order != 0 ? order : order_points(a, b);
}

static int order_winners(const void *left, const void *right) {
    const winner *const a = left;
    const winner *const b = right;
    if (a->leader != b->leader) {
        return order_groups(&a->leader->row, &b->leader->row, a->by);
    }
    return measurement_beats(b->best, a->best) - measurement_beats(a->best, b->best);
}

static void challenge(const measurement **holder, const measurement *m) {
    if (!*holder || measurement_beats(m, *holder)) {
        *holder = m;
    }
}

// While any of a problem's points is disputed, none can win, even one that ran alone since.
static numbering find_disputes(const dataset *data) {
    numbering contests = {0};
    for (const measurement *m = data->items; WITHIN(m, data->items, data->count); m++) {
        if (failure_of(&m->row) == FAILURE_DISPUTED) {
            numbering_of(&contests, contest_hash(&m->row));
        }
    }
    return contests;
}

static bool may_win(const numbering *disputes, const measurement *m) {
    return measurement_has_figure(m) &&
           (disputes->count == 0 || numbering_find(disputes, contest_hash(&m->row)) == ABSENT);
}

ranking rank(const dataset *data, const string_list *by, size_t top) {
    winner *const groups = allocate(data->count, sizeof *groups);
    size_t *const group_of = allocate(data->count, sizeof *group_of);
    numbering numbers = {0};
    numbering disputes = find_disputes(data);
    for (size_t i = 0; i < data->count; i++) {
        const measurement *const m = &data->items[i];
        group_of[i] = numbering_of(&numbers, by->count > 0 ? fields_hash(&m->row, by)
                                                           : contest_hash(&m->row));
        if (!may_win(&disputes, m)) {
            continue;
        }
        challenge(&groups[group_of[i]].leader, m);
        if (m->row.local_size == 0 && !is_reference(&m->row)) {
            challenge(&groups[group_of[i]].automatic, m);
        }
    }
    ranking r = {.items = allocate(data->count, sizeof *r.items)};
    size_t contenders = 0;
    for (size_t i = 0; i < data->count; i++) {
        const measurement *const m = &data->items[i];
        const winner *const g = &groups[group_of[i]];
        r.groups += m == g->leader;
        if (m == g->leader || (top > 1 && may_win(&disputes, m))) {
            r.items[contenders++] = (winner){m, g->leader, g->automatic, by};
        }
    }
    r.groups_without = numbers.count - r.groups;
    qsort(r.items, contenders, sizeof *r.items, order_winners);
    for (size_t i = 0, place = 0; i < contenders; i++) {
        place = r.items[i].best == r.items[i].leader ? 1 : place + 1;
        if (place <= top) {
            r.items[i].place = place;
            r.items[r.count++] = r.items[i];
        }
    }
    numbering_free(&numbers);
    numbering_free(&disputes);
    free(group_of);
    free(groups);
    return r;
}

double winner_auto_ratio(const winner *w) {
    return w->automatic ? speed_ratio(&w->automatic->row, &w->best->row) : NAN;
}

void add_gap(text *out, const winner *w, const measurement *m) {
    const double behind = m ? 100 * (1 - speed_ratio(&m->row, &w->leader->row)) : NAN;
    if (m == w->leader) {
        text_add(out, "is best");
    } else if (!isnan(behind)) {
        text_printf(out, "%.*f%% behind", behind < 9.95 || behind > 99.5, behind);
    }
}
