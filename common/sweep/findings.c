#include "sweep/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"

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

static const char *variant_of(const finding *f) {
    return f->benchmark->variants[f->p.variant].name;
}

static bool matches(const finding *f, const finding_query *query) {
    for (axis_id id = 0; id < AXIS_COUNT; id++) {
        if (query->like.at[id] != ABSENT && query->like.at[id] != f->p.at[id]) {
            return false;
        }
    }
    return (query->status == ANY_STATUS || f->status == query->status) &&
           strcmp(f->benchmark->name, query->benchmark) == 0 &&
           (!query->variant || strcmp(variant_of(f), query->variant) == 0);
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

static void add_shape(const finding *f, bool with_variant, text *out) {
    static const axis_id SHOWN[] = {AXIS_LOCAL, AXIS_UNROLL, AXIS_WIDTH};
    text shape = {0};
    for (size_t i = 0; i < COUNT_OF(SHOWN); i++) {
        if (f->p.at[SHOWN[i]] != ABSENT && (benchmark_axes(f->benchmark) & HAS(SHOWN[i]))) {
            text_join(&shape, ", ", AXES[SHOWN[i]].name);
            text_printf(&shape, " %s", axis_spell(SHOWN[i], f->p.at[SHOWN[i]]).s);
        }
    }
    if (with_variant && f->benchmark->variants[1].name) {
        text_join(&shape, ", ", variant_of(f));
    }
    if (*f->params) {
        text_join(&shape, ", ", f->params);
    }
    text_printf(out, "%s%s", shape.length > 0 ? " with " : "", text_string(&shape));
    text_free(&shape);
}

void findings_add_best_shape(const findings *self, finding_query query, const char *title,
                             text *out) {
    const finding *const best = findings_best(self, &query);
    if (!best) {
        return;
    }
    if (isnan(best->gb_per_s)) {
        text_printf(out, "%s: %s", title, readable_time(best->median_ns).s);
    } else {
        text_printf(out, "%s: %s GB/s", title, readable_rate(best->gb_per_s).s);
    }
    if (benchmark_axes(best->benchmark) & HAS(AXIS_SIZE)) {
        text_printf(out, " at %s", readable_bytes(best->p.size).s);
    }
    add_shape(best, !query.variant, out);
    query.like.size = best->p.size;
    query.like.local = 0;
    const finding *const automatic = findings_best(self, &query);
    if (automatic && automatic != best) {
        const double share = isnan(best->gb_per_s)
                                 ? (double)best->median_ns / (double)automatic->median_ns
                                 : automatic->gb_per_s / best->gb_per_s;
        text_printf(out, " (the driver's local size: %.0f%%)", 100 * share);
    }
    text_add(out, "\n");
}

static bool same_route(const finding *a, const finding *b) {
    // Mappings that move nothing differ only by noise.
    return (a->notes & b->notes & NOTE_ZERO_COPY) ||
           (a->p.variant == b->p.variant && a->p.memory == b->p.memory);
}

// The route so far stays the fastest until another leads by more than noise.
static const finding *fastest_route(const findings *self, finding_query query,
                                    const char *const *variants, const finding *so_far) {
    const finding *fastest = NULL;
    double least_ns = INFINITY;
    for (; *variants; variants++) {
        query.variant = *variants;
        for (const finding *f = NULL; (f = findings_next(self, &query, f));) {
            const double handicap = f->notes & NOTE_ZERO_COPY         ? 0
                                    : so_far && same_route(f, so_far) ? 0.9
                                                                      : 1;
            const double ns = (double)f->wall_ns * handicap;
            fastest = ns < least_ns ? f : fastest;
            least_ns = MIN(ns, least_ns);
        }
    }
    return fastest;
}

void findings_add_routes(const findings *self, finding_query query, const char *const *variants,
                         const char *title, text *out) {
    const finding *last = NULL;
    for (finding_query at = query;
         (at.like.size = findings_next_size(self, &query, at.like.size)) != ABSENT;) {
        const finding *const f = fastest_route(self, at, variants, last);
        if (f && !(last && same_route(f, last))) {
            text_printf(out, "%s%s %s", last ? "" : title, last ? "," : ":", variant_of(f));
            if (query.like.memory == ABSENT) {
                text_printf(out, " (%s)", axis_spell(AXIS_MEMORY, f->p.memory).s);
            }
            text_printf(out, " from %s", readable_bytes(f->p.size).s);
        }
        last = f ? f : last;
    }
    if (last && isnan(last->gb_per_s)) {
        text_add(out, "; zero-copy\n");
    } else if (last) {
        text_printf(out, "; %s GB/s at %s\n", readable_rate(last->gb_per_s).s,
                    readable_bytes(last->p.size).s);
    }
}
