#include "sweep/answers.h"

#include <math.h>

#include "base/units.h"

static void add_shape(const finding *f, bool with_variant, text *out) {
    static const axis_id SHOWN[] = {AXIS_LOCAL, AXIS_UNROLL, AXIS_WIDTH};
    text shape = {0};
    for (size_t i = 0; i < COUNT_OF(SHOWN); i++) {
        if (f->p.at[SHOWN[i]] != ABSENT && benchmark_has_axis(f->benchmark, SHOWN[i])) {
            text_join(&shape, ", ", AXES[SHOWN[i]].name);
            text_printf(&shape, " %s", axis_spell(&AXES[SHOWN[i]], f->p.at[SHOWN[i]]).s);
        }
    }
    if (with_variant && f->benchmark->variants[1].name) {
        text_join(&shape, ", ", finding_variant(f));
    }
    if (*f->params) {
        text_join(&shape, ", ", f->params);
    }
    text_printf(out, "%s%s", shape.length > 0 ? " with " : "", text_string(&shape));
    text_free(&shape);
}

void answer_best_shape(const findings *self, finding_query query, const char *title, text *out) {
    const finding *const best = findings_best(self, &query);
    if (!best) {
        return;
    }
    if (isnan(best->gb_per_s)) {
        text_printf(out, "%s: %s", title, readable_time(best->median_ns).s);
    } else {
        text_printf(out, "%s: %s GB/s", title, readable_rate(best->gb_per_s).s);
    }
    if (benchmark_has_axis(best->benchmark, AXIS_SIZE)) {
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

void answer_routes(const findings *self, finding_query query, const char *const *variants,
                   const char *title, text *out) {
    const finding *last = NULL;
    for (finding_query at = query;
         (at.like.size = findings_next_size(self, &query, at.like.size)) != ABSENT;) {
        const finding *const f = fastest_route(self, at, variants, last);
        if (f && !(last && same_route(f, last))) {
            text_printf(out, "%s%s %s", last ? "" : title, last ? "," : ":", finding_variant(f));
            if (query.like.memory == ABSENT) {
                text_printf(out, " (%s)", memory_name(f->p.memory).s);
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

// 0 when none of them ran at this size.
static double best_rate(const findings *self, finding_query query, const char *const *variants) {
    double rate = 0;
    for (; *variants; variants++) {
        query.variant = *variants;
        const finding *const f = findings_best(self, &query);
        rate = f ? MAX(rate, f->gb_per_s) : rate;
    }
    return rate;
}

void answer_break_even(const findings *self, finding_query query, const char *const *host_variants,
                       const char *title, text *out) {
    int64_t ahead_from = ABSENT;
    int64_t last = ABSENT;
    double ratio = 0;
    for (finding_query at = query;
         (at.like.size = findings_next_size(self, &query, at.like.size)) != ABSENT;) {
        const double host_rate = best_rate(self, at, host_variants);
        if (host_rate > 0) {
            last = at.like.size;
            ratio = findings_best(self, &at)->gb_per_s / host_rate;
            ahead_from = ratio <= 1 ? ABSENT : ahead_from == ABSENT ? last : ahead_from;
        }
    }
    if (last == ABSENT) {
        return;
    }
    if (ahead_from == ABSENT) {
        text_printf(out, "%s does not overtake the host", title);
    } else {
        text_printf(out, "%s overtakes the host from %s", title, readable_bytes(ahead_from).s);
    }
    text_printf(out, " (%s times its speed at %s).\n", readable_rate(ratio).s,
                readable_bytes(last).s);
}
