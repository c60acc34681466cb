#include "summary/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FINDINGS = 4096 };
// Of the fastest repeat to the slowest. It is 5% either way, as for the note `noisy`.
#define NOISY_RATIO 1.1

typedef struct finding {
    measurement taken; // is never pooled itself, so that it can take more rows
    repeat_store store;
    size_t pooled_rows; // how many of them `row` and `kind` stand for
    result row;
    double least_speed, most_speed; // of its repeats, as multiples of the row's
    uint64_t kind;                  // equal for rows that differ only in shape
} finding;

static uint64_t kind_of(const result *row) {
    const int64_t numbers[] = {row->bytes,  row->pattern_bytes,   row->offset_bytes,
                               row->status, row->local_size == 0, is_reference(row)};
    const char *const words[] = {row->benchmark, row->variant, row->memory, row->data};
    uint64_t hash = hash_bytes(problem_hash(row), numbers, sizeof numbers);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        hash = hash_string(hash, words[i]);
    }
    return hash;
}

static void take_in_speeds(finding *f, const measurement *m) {
    for (size_t i = 0; i < m->repeats; i++) {
        f->least_speed = fmin(f->least_speed, m->speeds[i]);
        f->most_speed = fmax(f->most_speed, m->speeds[i]);
    }
}

static const result *pooled_row(finding *f) {
    if (f->pooled_rows < f->store.rows) {
        measurement m = f->taken;
        arena scratch = {0};
        measurement_pool(&m, &scratch);
        f->row = measurement_row(&m);
        f->kind = kind_of(&f->row);
        f->least_speed = f->most_speed = 1;
        take_in_speeds(f, &m);
        f->pooled_rows = f->store.rows;
        arena_free(&scratch);
    }
    return &f->row;
}

static void finding_free(finding *f) {
    arena_free(&f->store.memory);
    free(f);
}

static int leaders_first(const void *left, const void *right) {
    const finding *const a = *(finding *const *)left;
    const finding *const b = *(finding *const *)right;
    return a->row.bytes != b->row.bytes ? ORDER(b->row.bytes, a->row.bytes)
           : a->kind != b->kind         ? ORDER(a->kind, b->kind)
                                        : order_figures(&a->row, &b->row);
}

// Keeps the first few of each kind, in case a later repeat unseats the leader. If that leaves too
// little room the smallest sizes go, because answers lead with the largest.
static void make_room(findings *self) {
    enum { RUNNERS_UP = 3 };
    for (size_t i = 0; i < self->count; i++) {
        pooled_row(self->items[i]);
    }
    qsort(self->items, self->count, sizeof(finding *), leaders_first);
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        finding *const f = self->items[i];
        if (kept == MOST_FINDINGS * 3 / 4 ||
            (kept > RUNNERS_UP && self->items[kept - RUNNERS_UP - 1]->kind == f->kind)) {
            finding_free(f);
        } else {
            self->points[kept] = result_point_hash(&f->row);
            self->items[kept++] = f;
        }
    }
    self->count = kept;
}

// NULL for a row that says nothing.
static finding *add_row(findings *self, const result *row) {
    if (!figure_exists(figure_of(row)) && !status_is_failure(row->status)) {
        return NULL;
    }
    if (!self->items) {
        self->items = allocate(MOST_FINDINGS, sizeof(finding *));
        self->points = allocate(MOST_FINDINGS, sizeof *self->points);
    } else if (self->count == MOST_FINDINGS) {
        make_room(self);
    }
    const uint64_t point = result_point_hash(row);
    size_t at = 0;
    while (at < self->count && self->points[at] != point) {
        at++;
    }
    if (at == self->count) {
        self->points[self->count++] = point;
        self->items[at] = allocate(1, sizeof(finding));
    }
    measurement_add(&self->items[at]->taken, row, &self->items[at]->store);
    return self->items[at];
}

void findings_add(findings *self, const result *row) {
    add_row(self, row);
}

void findings_add_pooled(findings *self, const measurement *m) {
    const result row = measurement_row(m);
    finding *const f = add_row(self, &row);
    if (f) {
        pooled_row(f);
        take_in_speeds(f, m);
    }
}

void findings_free(findings *self) {
    for (size_t i = 0; i < self->count; i++) {
        finding_free(self->items[i]);
    }
    free(self->items);
    free(self->points);
}

static bool is_among(const char *choices, const char *word) {
    return !choices || !*word || choice_index(choices, word) >= 0;
}

static bool matches(const result *row, const query *q) {
    return (!q->bytes || row->bytes == q->bytes) && (row->status != STATUS_OK) == q->failed &&
           (!q->benchmark || strcmp(row->benchmark, q->benchmark) == 0) &&
           is_among(q->variants, row->variant) && is_among(q->memory, row->memory) &&
           is_among(q->data, row->data) && (!q->automatic || row->local_size == 0) &&
           (!q->pattern_bytes || row->pattern_bytes == q->pattern_bytes) &&
           (!q->problem || problem_hash(row) == q->problem);
}

const result *findings_next(const findings *self, const query *wanted, size_t *cursor) {
    while (*cursor < self->count) {
        const result *const row = pooled_row(self->items[(*cursor)++]);
        if (matches(row, wanted)) {
            return row;
        }
    }
    return NULL;
}

// Of two rows, the one for which this is higher wins whatever their figures.
static int64_t size_rank(const result *row, size_rule rule) {
    return rule == AT_ANY_SIZE || (rule == BEYOND_CACHES && !is_cache_sized(row)) ? INT64_MAX
                                                                                  : row->bytes;
}

const result *findings_best(const findings *self, const query *wanted) {
    const result *best = NULL;
    for (; self; self = self->host) {
        const result *row = NULL;
        for (size_t cursor = 0; (row = findings_next(self, wanted, &cursor));) {
            const int larger =
                best ? ORDER(size_rank(row, wanted->best), size_rank(best, wanted->best)) : 1;
            best = larger > 0 || (larger == 0 && order_figures(row, best) < 0) ? row : best;
        }
    }
    return best;
}

const result *findings_next_size(const findings *self, query wanted, const result *previous) {
    const int64_t after = previous ? previous->bytes : 0;
    const result *next = NULL;
    const result *row = NULL;
    for (size_t cursor = 0; (row = findings_next(self, &wanted, &cursor));) {
        if (row->bytes > after && (!next || row->bytes < next->bytes ||
                                   (row->bytes == next->bytes && order_figures(row, next) < 0))) {
            next = row;
        }
    }
    return next;
}

bool finding_is_noisy(const result *row, figure *low, figure *high) {
    const finding *const f = (const finding *)((const char *)row - offsetof(finding, row));
    const bool scatters = result_has_note(row, "noisy") && row->min_ns > 0 && row->p95_ns > 0;
    const double median_ns = (double)row->median_ns;
    const double least = fmin(f->least_speed, scatters ? median_ns / (double)row->p95_ns : 1);
    const double most = fmax(f->most_speed, scatters ? median_ns / (double)row->min_ns : 1);
    *low = *high = figure_of(row);
    low->value *= figure_is_rate(*low) ? least : 1 / most;
    high->value *= figure_is_rate(*high) ? most : 1 / least;
    return row->status == STATUS_OK && (scatters || most > NOISY_RATIO * least);
}
