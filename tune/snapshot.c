#include "tune/snapshot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "patterns/pattern.h"

enum { BLOCK_SCALARS = 1024, WORTH_THREADS_SCALARS = 1 << 19 };

// Each point takes several snapshots of each output, and fresh pages cost more than all that is
// done with them. So freed memory waits here for the next snapshot of its size.
#define LEAST_SPARE_BYTES MIB
#define MOST_SPARE_BYTES (64 * MIB)
static struct {
    unsigned char *data;
    int64_t bytes;
} spares[4];

static unsigned char *take_memory(int64_t bytes) {
    for (size_t i = 0; i < COUNT_OF(spares); i++) {
        unsigned char *const data = spares[i].data;
        if (data && spares[i].bytes == bytes) {
            spares[i].data = NULL;
            return data;
        }
    }
    return allocate((size_t)bytes, 1);
}

// The oldest spare makes room, so that those of an earlier problem go in time.
static void give_back_memory(unsigned char *data, int64_t bytes) {
    if (bytes < LEAST_SPARE_BYTES || bytes > MOST_SPARE_BYTES) {
        free(data);
        return;
    }
    size_t vacated = 0;
    while (vacated + 1 < COUNT_OF(spares) && spares[vacated].data) {
        vacated++;
    }
    free(spares[vacated].data);
    memmove(spares + 1, spares, vacated * sizeof *spares);
    spares[0].data = data;
    spares[0].bytes = bytes;
}

snapshot snapshot_make(const scalar_type *type, int64_t bytes, bool has_idle_lanes) {
    return (snapshot){type, bytes / type->bytes, has_idle_lanes, take_memory(bytes)};
}

void snapshot_free(snapshot *self) {
    give_back_memory(self->data, self->data ? snapshot_bytes(self) : 0);
    free(self->blanks);
    *self = (snapshot){0};
}

int64_t snapshot_bytes(const snapshot *self) {
    return self->count * self->type->bytes;
}

int64_t snapshot_blanks_bytes(const snapshot *self) {
    return (self->count + 7) / 8;
}

static bool is_idle(const snapshot *self, int64_t index) {
    return self->has_idle_lanes && index % 4 == 3;
}

void snapshot_mark_blank(snapshot *self, int64_t index) {
    if (!is_idle(self, index)) {
        self->blanks =
            self->blanks ? self->blanks : allocate((size_t)snapshot_blanks_bytes(self), 1);
        self->blanks[index / 8] |= (uint8_t)(1 << index % 8);
    }
}

bool snapshot_is_written(const snapshot *self, int64_t index) {
    return index < self->count && !is_idle(self, index) &&
           !(self->blanks && self->blanks[index / 8] >> index % 8 & 1);
}

int64_t snapshot_find_written(const snapshot *self, int64_t index, int step) {
    for (; index >= 0 && index < self->count; index += step) {
        if (snapshot_is_written(self, index)) {
            return index;
        }
    }
    return ABSENT;
}

bool snapshot_is_all_nan(const snapshot *self) {
    const int64_t first = snapshot_find_written(self, 0, 1);
    int64_t at = first;
    while (at != ABSENT && self->type->kind == KIND_REAL &&
           isnan(scalar_to_real(self->type, snapshot_at(self, at)))) {
        at = snapshot_find_written(self, at + 1, 1);
    }
    return first != ABSENT && at == ABSENT;
}

void snapshot_add_up(snapshot *self) {
    const bool real = self->type->kind == KIND_REAL;
    uint64_t bits = 0;
    double sum = 0;
    for (int64_t i = 0; i < self->count; i++) {
        const uint64_t one = is_idle(self, i) ? 0 : snapshot_at(self, i);
        bits += one;
        sum += real ? scalar_to_real(self->type, one) : 0;
    }
    // Halves would soon add up to infinity.
    const scalar_type *const type =
        real ? scalar_type_of(KIND_REAL, MAX(self->type->bytes, 4)) : self->type;
    snapshot total = snapshot_make(type, type->bytes, false);
    scalar_store(type, real ? scalar_from_real(type, sum) : bits, total.data);
    if (snapshot_at(&total, 0) == 0) {
        snapshot_mark_blank(&total, 0);
    }
    snapshot_free(self);
    *self = total;
}

static bool has_blanks(const snapshot *self, int64_t first, int64_t count) {
    uint8_t any = 0;
    for (int64_t i = first / 8; self->blanks && i < (first + count + 7) / 8; i++) {
        any |= self->blanks[i];
    }
    return any != 0;
}

// A quick look that may miss a close pair, but never passes a distant one.
VECTORISED static bool floats_are_close(const float *expected, const float *found, int64_t count,
                                        float tolerance) {
    int distant = 0;
    for (int64_t i = 0; i < count; i++) {
        const float size = fabsf(expected[i]);
        distant |= !(fabsf(found[i] - expected[i]) < tolerance * (size > 1 ? size : 1));
    }
    return !distant;
}

static bool block_agrees(const snapshot *expected, const snapshot *found, int64_t first,
                         int64_t count, comparing how, double tolerance) {
    const scalar_type *const type = found->type;
    const void *const wanted = expected->data + first * type->bytes;
    const void *const got = found->data + first * type->bytes;
    if (how == BY_WRITES &&
        (has_blanks(expected, first, count) || has_blanks(found, first, count))) {
        return false;
    }
    return memcmp(wanted, got, (size_t)(count * type->bytes)) == 0 ||
           (type->kind == KIND_REAL && type->bytes == sizeof(float) &&
            floats_are_close(wanted, got, count, (float)(tolerance * 0.999)));
}

static void note_first(int64_t *first, int64_t index) {
    *first = *first == ABSENT ? index : *first;
}

static double tolerance_for(const scalar_type *type, uint64_t expected, uint64_t found) {
    if (type->kind != KIND_REAL) {
        return INFINITY;
    }
    const double wanted = scalar_to_real(type, expected);
    const double needed = fabs(scalar_to_real(type, found) - wanted) / MAX(1, fabs(wanted));
    return isnan(needed) ? INFINITY : needed;
}

static void compare_scalar(const snapshot *expected, const snapshot *found, int64_t index,
                           comparing how, double tolerance, difference *d) {
    const uint64_t wanted = snapshot_at(expected, index);
    const uint64_t got = snapshot_at(found, index);
    const bool close = scalar_is_close(found->type, wanted, got, tolerance);
    const bool wanted_written = how == BY_VALUES || snapshot_is_written(expected, index);
    const bool got_written = how == BY_VALUES || snapshot_is_written(found, index);
    if (wanted_written && got_written && !close) {
        note_first(&d->conflict, index);
        d->needed_tolerance = MAX(d->needed_tolerance, tolerance_for(found->type, wanted, got));
    } else if (wanted_written != got_written && (how == BY_WRITES || !close)) {
        note_first(wanted_written ? &d->missing : &d->surplus, index);
    }
}

// Where the first block starts that needs a closer look, or else `common`.
static int64_t first_doubtful(const snapshot *expected, const snapshot *found, int64_t common,
                              comparing how, double tolerance) {
    int64_t first = common;
    PARALLEL_FOR(if (common >= WORTH_THREADS_SCALARS) reduction(min : first))
    for (int64_t at = 0; at < common; at += BLOCK_SCALARS) {
        if (at < first &&
            !block_agrees(expected, found, at, MIN(BLOCK_SCALARS, common - at), how, tolerance)) {
            first = at;
        }
    }
    return first;
}

difference snapshot_compare(const snapshot *expected, const snapshot *found, comparing how,
                            double tolerance) {
    difference d = {ABSENT, ABSENT, ABSENT, 0};
    const int64_t common = MIN(expected->count, found->count);
    for (int64_t first = first_doubtful(expected, found, common, how, tolerance); first < common;
         first += BLOCK_SCALARS) {
        const int64_t count = MIN(BLOCK_SCALARS, common - first);
        if (block_agrees(expected, found, first, count, how, tolerance)) {
            continue;
        }
        for (int64_t i = first; i < first + count; i++) {
            if (!is_idle(expected, i) && !is_idle(found, i)) {
                compare_scalar(expected, found, i, how, tolerance, &d);
            }
        }
    }
    if (how != BY_VALUES) {
        note_first(&d.missing, snapshot_find_written(expected, common, 1));
        note_first(&d.surplus, snapshot_find_written(found, common, 1));
    }
    return d;
}
