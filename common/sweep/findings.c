#include "sweep/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FINDINGS = 2048 };

static bool is_faster(const finding *a, const finding *b) {
    return isnan(a->gb_per_s) || isnan(b->gb_per_s) ? a->median_ns < b->median_ns
                                                    : a->gb_per_s > b->gb_per_s;
}

static bool same_kind(const finding *a, const finding *b) {
    return a->p.size == b->p.size && a->benchmark == b->benchmark && a->status == b->status &&
           a->p.variant == b->p.variant && a->p.memory == b->p.memory && a->p.data == b->p.data &&
           a->p.pattern_bytes == b->p.pattern_bytes && a->p.offset == b->p.offset &&
           (a->p.local == 0) == (b->p.local == 0);
}

static void keep(findings *self, const finding *row) {
    finding *smallest = NULL;
    for (finding *kept = self->items; kept && kept < self->items + self->count; kept++) {
        if (same_kind(kept, row)) {
            *kept = is_faster(row, kept) ? *row : *kept;
            return;
        }
        smallest = !smallest || kept->p.size < smallest->p.size ? kept : smallest;
    }
    if (self->count < MOST_FINDINGS) {
        self->items = reallocate(self->items, self->count + 1, sizeof *self->items);
        self->items[self->count++] = *row;
    } else if (smallest && smallest->p.size < row->p.size) {
        *smallest = *row; // summaries lead with the largest size
    }
}

void findings_add(findings *self, const plan *planned, const result *row, unsigned notes) {
    finding found = {planned->benchmark, planned->p,   row->status,    notes,
                     row->median_ns,     row->wall_ns, row->queued_ns, row->gb_per_s};
    copy_line(found.params, sizeof found.params, row->params);
    keep(self, &found);
}

void findings_free(findings *self) {
    free(self->items);
}

finding_query query_for(const char *benchmark_name, const char *variant_name) {
    return (finding_query){benchmark_name, variant_name, point_empty(), STATUS_OK};
}

const char *finding_variant(const finding *f) {
    return f->benchmark->variants[f->p.variant].name;
}

static bool matches(const finding *f, const finding_query *query) {
    for (axis_id id = 0; id < MOST_AXES; id++) {
        if (query->like.at[id] != ABSENT && query->like.at[id] != f->p.at[id]) {
            return false;
        }
    }
    return (query->status == ANY_STATUS || f->status == query->status) &&
           strcmp(f->benchmark->name, query->benchmark) == 0 &&
           (!query->variant || strcmp(finding_variant(f), query->variant) == 0);
}

const finding *findings_next(const findings *self, const finding_query *query,
                             const finding *previous) {
    for (size_t i = previous ? (size_t)(previous - self->items) + 1 : 0; i < self->count; i++) {
        if (matches(&self->items[i], query)) {
            return &self->items[i];
        }
    }
    return NULL;
}

const finding *findings_best(const findings *self, const finding_query *query) {
    const finding *best = NULL;
    for (; self; self = self->host) {
        for (const finding *f = NULL; (f = findings_next(self, query, f));) {
            if (!best || f->p.size > best->p.size ||
                (f->p.size == best->p.size && is_faster(f, best))) {
                best = f;
            }
        }
    }
    return best;
}

int64_t findings_next_size(const findings *self, const finding_query *query, int64_t after) {
    int64_t next = ABSENT;
    for (const finding *f = NULL; (f = findings_next(self, query, f));) {
        if (f->p.size > after && (next == ABSENT || f->p.size < next)) {
            next = f->p.size;
        }
    }
    return next;
}
