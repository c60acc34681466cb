#include "dataset/ranking.h"

#include <math.h>
#include <stdlib.h>

#include "dataset/point.h"

static uint64_t group_hash(const result *row, const string_list *by) {
    if (by->count > 0) {
        return fields_hash(row, by);
    }
    uint64_t hash = hash_bytes(result_device_hash(row), &row->bytes, sizeof row->bytes);
    const char *const words[] = {row->benchmark, row->variant, row->memory, row->data};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        hash = hash_string(hash, words[i]);
    }
    // A user's kernel may do other work after an edit, or at another global size.
    text source = {0};
    if (params_find(row->params, "source", &source)) {
        hash = hash_bytes(hash_string(hash, text_string(&source)), &row->global_size,
                          sizeof row->global_size);
    }
    text_free(&source);
    return hash;
}

static int order_winners(const void *left, const void *right) {
    const winner *const a = left;
    const winner *const b = right;
    if (a->by->count > 0) {
        return order_fields(&a->best->row, &b->best->row, a->by);
    }
    const int order = order_devices(&a->best->row, &b->best->row);
    return order != 0 ? order : order_points(&a->best->row, &b->best->row);
}

static void challenge(const measurement **holder, const measurement *m) {
    if (measurement_has_figure(m) && (!*holder || measurement_beats(m, *holder))) {
        *holder = m;
    }
}

ranking rank(const dataset *data, const string_list *by) {
    ranking r = {.items = allocate(data->count, sizeof *r.items)};
    numbering groups = {0};
    for (size_t i = 0; i < data->count; i++) {
        const measurement *const m = &data->items[i];
        winner *const w = &r.items[numbering_of(&groups, group_hash(&m->row, by))];
        w->by = by;
        challenge(&w->best, m);
        if (m->row.local_size == 0) {
            challenge(&w->automatic, m);
        }
    }
    for (size_t i = 0; i < groups.count; i++) {
        if (r.items[i].best) {
            r.items[r.count++] = r.items[i];
        }
    }
    r.groups_without = groups.count - r.count;
    numbering_free(&groups);
    qsort(r.items, r.count, sizeof *r.items, order_winners);
    return r;
}

double winner_auto_ratio(const winner *w) {
    return w->automatic ? speed_ratio(&w->automatic->row, &w->best->row) : NAN;
}

void add_auto_gap(text *out, const winner *w) {
    const double behind = 100 * (1 - winner_auto_ratio(w));
    if (w->automatic == w->best) {
        text_add(out, "is best");
    } else if (!isnan(behind)) {
        text_printf(out, "%.*f%% behind", behind < 9.95 || behind > 99.5, behind);
    }
}
