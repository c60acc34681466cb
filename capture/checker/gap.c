#include "checker/gap.h"

#include <inttypes.h>
#include <math.h>

#include "case/guess.h"
#include "tune/comparison.h"

double number_of(const scalar_type *type, uint64_t bits) {
    return type->kind == KIND_REAL     ? scalar_to_real(type, bits)
           : type->kind == KIND_SIGNED ? (double)(int64_t)scalar_extended(type, bits)
                                       : (double)bits;
}

static void describe(text *out, const char *name, const snapshot *expected, const snapshot *found) {
    int64_t all = 0;
    int64_t unequal = 0;
    int64_t worst_at = 0;
    double worst = -1;
    for (int64_t at = 0; at < MIN(expected->bytes, found->bytes); at += found->layout.grain_bytes) {
        const layout_field *const field = layout_find(&found->layout, at);
        if (!field) {
            continue;
        }
        const uint64_t a = scalar_load(field->type, expected->data + at);
        const uint64_t b = scalar_load(field->type, found->data + at);
        const double wanted = number_of(field->type, a);
        const double got = number_of(field->type, b);
        const bool differs = a != b && !(isnan(wanted) && isnan(got));
        const double distance = isnan(got - wanted) ? INFINITY : fabs(got - wanted);
        all++;
        unequal += differs;
        if (differs && distance > worst) {
            worst = distance;
            worst_at = at;
        }
    }
    const scalar_type *const type = layout_find(&found->layout, worst_at)->type;
    text_printf(out, "%" PRId64 " of %" PRId64 " values of %s, by up to %.3g (", unequal, all, name,
                worst);
    scalar_add(out, type, scalar_load(type, found->data + worst_at));
    text_add(out, " for ");
    scalar_add(out, type, scalar_load(type, expected->data + worst_at));
    text_printf(out, " at byte %" PRId64 ")", worst_at);
}

static bool agree(snapshot *expected, const snapshot *found, const tolerance *allowed) {
    return compare_snapshots(expected, found, BY_VALUES, allowed).conflict == ABSENT;
}

static void widen(run_gap *g, const remains *m, size_t index, snapshot *expected,
                  const tolerance *allowed) {
    const tolerance exact = {.rule = allowed->rule == MATCH_BITS ? MATCH_BITS : MATCH_VALUES};
    const gap_width width = agree(expected, &m->found, &exact)                    ? GAP_NONE
                            : !m->is_input && agree(expected, &m->found, allowed) ? GAP_ROUNDING
                                                                                  : GAP_WIDE;
    g->has_basis |= !m->is_input;
    if (width > g->width) {
        g->width = width;
        g->memory = index;
        text_clear(&g->words);
        describe(&g->words, m->name, expected, &m->found);
    }
}

run_gap gap_to_case(run *found, const tolerance *allowed) {
    run_gap g = {0};
    for (size_t i = 0; i < found->count; i++) {
        remains *const m = &found->memories[i];
        if (m->is_input || m->expected.data) {
            widen(&g, m, i, m->is_input ? &m->before : &m->expected, allowed);
        }
    }
    return g;
}

layout true_layout(const remains *m, const tolerance *allowed) {
    if (!m->is_bytes || !m->before.data || allowed->rule != MATCH_ROUNDING) {
        return m->found.layout;
    }
    const bool changed = memcmp(m->before.data, m->found.data, (size_t)m->found.bytes) != 0;
    return layout_of((element_type){
        .scalar = guess_type(changed ? m->before.data : NULL, m->found.data, m->found.bytes),
        .lanes = 1});
}

run_gap gap_to_run(const run *found, const run *standard, const tolerance *allowed) {
    run_gap g = {0};
    for (size_t i = 0; i < MIN(found->count, standard->count); i++) {
        remains own = found->memories[i];
        snapshot other = standard->memories[i].found;
        own.found.layout = other.layout = true_layout(&standard->memories[i], allowed);
        widen(&g, &own, i, &other, allowed);
    }
    return g;
}
