#include "tune/comparison.h"

#include <math.h>
#include <string.h>

#include "patterns/pattern.h"

enum { BLOCK_BYTES = 4096 };

static int fraction_bits(const scalar_type *type) {
    return type->bytes == 2 ? 10 : type->bytes == 4 ? 23 : 52;
}

// Correct devices agree in at least half of their digits.
double relative_tolerance(const tolerance *allowed, const scalar_type *type) {
    return allowed->rule == MATCH_ROUNDING ? ldexp(1, -(fraction_bits(type) + 1) / 2)
                                           : allowed->relative;
}

// One scalar of each of two outputs.
typedef struct {
    const layout_field *field;
    uint64_t expected, found;
} pair;

static double size_of(const snapshot *expected, pair p) {
    const double scale =
        expected->has_scales ? expected->scales[p.field - expected->layout.fields] : 0;
    return fmax(fabs(scalar_to_real(p.field->type, p.expected)), scale);
}

static bool is_close_as_known(const snapshot *expected, pair p, const tolerance *allowed) {
    const scalar_type *const type = p.field->type;
    if (p.expected == p.found || allowed->rule == MATCH_BITS) {
        return p.expected == p.found;
    }
    if (type->kind != KIND_REAL) { // narrow ones are often reals that were rounded
        return allowed->rule == MATCH_ROUNDING && type->bytes <= 2 &&
               scalar_extended(type, p.found) - scalar_extended(type, p.expected) + 1 <= 2;
    }
    const double wanted = scalar_to_real(type, p.expected);
    const double got = scalar_to_real(type, p.found);
    return (isnan(wanted) && isnan(got)) ||
           (isfinite(wanted) && isfinite(got) &&
            fabs(got - wanted) <=
                relative_tolerance(allowed, type) * size_of(expected, p) + allowed->absolute);
}

// Most values are close by their own size, which spares finding the median.
static bool is_close(snapshot *expected, pair p, const tolerance *allowed) {
    if (is_close_as_known(expected, p, allowed)) {
        return true;
    }
    snapshot_find_scales(expected);
    return is_close_as_known(expected, p, allowed);
}

static double tolerance_for(const snapshot *expected, pair p) {
    const scalar_type *const type = p.field->type;
    if (p.expected == p.found || type->kind != KIND_REAL) {
        return p.expected == p.found ? 0 : INFINITY;
    }
    const double needed = fabs(scalar_to_real(type, p.found) - scalar_to_real(type, p.expected)) /
                          size_of(expected, p);
    return isnan(needed) ? INFINITY : needed;
}

// Its field is NULL where no scalar starts.
static pair pair_at(const snapshot *expected, int64_t at, const void *found) {
    const layout_field *const field = layout_find(&expected->layout, at);
    return field ? (pair){.field = field,
                          .expected = scalar_load(field->type, expected->data + at),
                          .found = scalar_load(field->type, found)}
                 : (pair){0};
}

// A quick look that may miss a close pair, but never passes a distant one.
VECTORISED static bool floats_are_close(const float *expected, const float *found, int64_t count,
                                        float scale, float relative) {
    int distant = 0;
    for (int64_t i = 0; i < count; i++) {
        const float size = fabsf(expected[i]);
        distant |= !(fabsf(found[i] - expected[i]) < relative * (size > scale ? size : scale));
    }
    return !distant;
}

static bool has_blanks(const snapshot *self, int64_t at, int64_t bytes) {
    const int64_t eight_grains = 8 * self->layout.grain_bytes;
    uint8_t any = 0;
    for (int64_t i = at / eight_grains; self->blanks && i * eight_grains < at + bytes; i++) {
        any |= self->blanks[i];
    }
    return any != 0;
}

static bool block_agrees(const snapshot *expected, const snapshot *found, int64_t at, comparing how,
                         const tolerance *allowed) {
    const int64_t bytes = MIN(BLOCK_BYTES, MIN(expected->bytes, found->bytes) - at);
    const scalar_type *const type = expected->layout.fields->type;
    const void *const wanted = expected->data + at;
    const void *const got = found->data + at;
    if (how == BY_WRITES && (has_blanks(expected, at, bytes) || has_blanks(found, at, bytes))) {
        return false;
    }
    return memcmp(wanted, got, (size_t)bytes) == 0 ||
           (expected->layout.count == 1 && type->kind == KIND_REAL &&
            type->bytes == sizeof(float) &&
            floats_are_close(wanted, got, bytes / type->bytes,
                             expected->has_scales ? (float)expected->scales[0] : 0,
                             (float)(0.99 * fmin(relative_tolerance(allowed, type), 1))));
}

// Where the first block starts that needs a closer look, or else `common`.
static int64_t first_doubtful(const snapshot *expected, const snapshot *found, int64_t common,
                              comparing how, const tolerance *allowed) {
    int64_t first = common;
    PARALLEL_FOR(if (common >= WORTH_THREADS_BYTES) reduction(min : first))
    for (int64_t at = 0; at < common; at += BLOCK_BYTES) {
        if (at < first && !block_agrees(expected, found, at, how, allowed)) {
            first = at;
        }
    }
    return first;
}

static void note_first(int64_t *first, int64_t at) {
    *first = *first == ABSENT ? at : *first;
}

static void compare_scalar(snapshot *expected, const snapshot *found, int64_t at, comparing how,
                           const tolerance *allowed, difference *d) {
    const pair p = pair_at(expected, at, found->data + at);
    if (!p.field || !layout_find(&found->layout, at)) {
        return;
    }
    const bool close = is_close(expected, p, allowed);
    const bool wanted_written = how == BY_VALUES || snapshot_is_written(expected, at);
    const bool got_written = how == BY_VALUES || snapshot_is_written(found, at);
    if (wanted_written && got_written && !close) {
        note_first(&d->conflict, at);
        d->needed_tolerance = fmax(d->needed_tolerance, tolerance_for(expected, p));
    } else if (wanted_written != got_written && (how == BY_WRITES || !close)) {
        note_first(wanted_written ? &d->missing : &d->surplus, at);
    }
}

difference compare_snapshots(snapshot *expected, const snapshot *found, comparing how,
                             const tolerance *allowed) {
    difference d = {.conflict = ABSENT, .missing = ABSENT, .surplus = ABSENT};
    const int64_t common = MIN(expected->bytes, found->bytes);
    for (int64_t block = first_doubtful(expected, found, common, how, allowed); block < common;
         block += BLOCK_BYTES) {
        if (block_agrees(expected, found, block, how, allowed)) {
            continue;
        }
        for (int64_t at = block; at < MIN(block + BLOCK_BYTES, common);
             at += found->layout.grain_bytes) {
            compare_scalar(expected, found, at, how, allowed, &d);
        }
    }
    if (how != BY_VALUES) {
        note_first(&d.missing, snapshot_find_written(expected, common));
        note_first(&d.surplus, snapshot_find_written(found, common));
    }
    return d;
}

static bool holds_value(const snapshot *self, int64_t at) {
    return self->blanks_are_data ? layout_find(&self->layout, at) != NULL
                                 : snapshot_is_written(self, at);
}

double tolerance_for_shift(snapshot *right, int64_t shift_bytes, const tolerance *allowed) {
    enum { ROUNDING_ULPS = 4 };
    double most = 0;
    snapshot_find_scales(right);
    for (int64_t at = 0; at + shift_bytes < right->bytes; at += right->layout.grain_bytes) {
        const pair p = pair_at(right, at, right->data + at + shift_bytes);
        if (!p.field || !holds_value(right, at) || !holds_value(right, at + shift_bytes)) {
            continue;
        }
        if (!is_close(right, p, allowed)) {
            return INFINITY;
        }
        const double needed = tolerance_for(right, p);
        if (isfinite(needed) && needed > ldexp(ROUNDING_ULPS, -fraction_bits(p.field->type))) {
            most = fmax(most, needed);
        }
    }
    return most;
}

bool zeros_pass(snapshot *right, const tolerance *allowed) {
    bool passes = true;
    for (int64_t at = 0; passes && at < right->bytes; at += right->layout.grain_bytes) {
        const pair p = pair_at(right, at, &(uint64_t){0});
        passes = !p.field || !holds_value(right, at) || is_close(right, p, allowed);
    }
    return passes;
}
