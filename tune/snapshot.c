#include "tune/snapshot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

snapshot snapshot_make(const layout *of, int64_t bytes) {
    return (snapshot){.layout = *of, .bytes = bytes, .data = take_memory(bytes)};
}

void snapshot_free(snapshot *self) {
    give_back_memory(self->data, self->bytes);
    free(self->blanks);
    *self = (snapshot){0};
}

int64_t snapshot_blanks_bytes(const snapshot *self) {
    return (self->bytes / self->layout.grain_bytes + 7) / 8;
}

static void mark_blank(snapshot *self, int64_t offset) {
    const int64_t grain = offset / self->layout.grain_bytes;
    if (!self->blanks) {
        self->blanks = allocate((size_t)snapshot_blanks_bytes(self), 1);
    }
    self->blanks[grain / 8] |= (uint8_t)(1 << grain % 8);
    self->has_scales = false;
}

void snapshot_mark_unchanged(snapshot *self, const snapshot *before) {
    self->blanks_are_data = true;
    for (int64_t at = 0; at < self->bytes; at += self->layout.grain_bytes) {
        const layout_field *const field = layout_find(&self->layout, at);
        if (field && scalar_load(field->type, self->data + at) ==
                         scalar_load(field->type, before->data + at)) {
            mark_blank(self, at);
        }
    }
}

void snapshot_mark_unwritten(snapshot *self, snapshot *again, const uint8_t poisons[2]) {
    const uint64_t words[] = {poisons[0] * UINT64_C(0x0101010101010101),
                              poisons[1] * UINT64_C(0x0101010101010101)};
    for (int64_t at = 0; at < self->bytes; at += self->layout.grain_bytes) {
        const layout_field *const field =
            self->data[at] == poisons[0] ? layout_find(&self->layout, at) : NULL;
        const size_t bytes = field ? (size_t)field->type->bytes : 0;
        if (field && memcmp(self->data + at, &words[0], bytes) == 0 &&
            memcmp(again->data + at, &words[1], bytes) == 0) {
            mark_blank(self, at);
            memcpy(again->data + at, &words[0], bytes);
        }
    }
}

static bool is_blank(const snapshot *self, int64_t offset) {
    const int64_t grain = self->blanks ? offset / self->layout.grain_bytes : 0;
    return self->blanks && self->blanks[grain / 8] >> grain % 8 & 1;
}

bool snapshot_is_written(const snapshot *self, int64_t offset) {
    return offset < self->bytes && !is_blank(self, offset) && layout_find(&self->layout, offset);
}

int64_t snapshot_find_written(const snapshot *self, int64_t offset) {
    while (offset < self->bytes && !snapshot_is_written(self, offset)) {
        offset += self->layout.grain_bytes;
    }
    return offset < self->bytes ? offset : ABSENT;
}

bool snapshot_is_all_nan(const snapshot *self) {
    int64_t at = snapshot_find_written(self, 0);
    bool so_far = at != ABSENT;
    for (; so_far && at != ABSENT;
         at = snapshot_find_written(self, at + self->layout.grain_bytes)) {
        const scalar_type *const type = layout_find(&self->layout, at)->type;
        so_far = type->kind == KIND_REAL &&
                 isnan(scalar_to_real(type, scalar_load(type, self->data + at)));
    }
    return so_far;
}

void snapshot_add_up(snapshot *self) {
    uint64_t bits[MOST_FIELDS] = {0};
    double sums[MOST_FIELDS] = {0};
    for (int64_t at = 0; at < self->bytes; at += self->layout.grain_bytes) {
        const layout_field *const field = layout_find(&self->layout, at);
        if (field) {
            const uint64_t one = scalar_load(field->type, self->data + at);
            bits[field - self->layout.fields] += one;
            sums[field - self->layout.fields] +=
                field->type->kind == KIND_REAL ? scalar_to_real(field->type, one) : 0;
        }
    }
    enum { ROOM = sizeof(uint64_t) };
    layout totals = {.count = self->layout.count,
                     .bytes = ROOM * (int64_t)self->layout.count,
                     .grain_bytes = ROOM};
    for (size_t i = 0; i < totals.count; i++) {
        const scalar_type *const type = self->layout.fields[i].type;
        // Halves would soon add up to infinity.
        totals.fields[i] = (layout_field){
            .type = type->kind == KIND_REAL ? scalar_type_of(KIND_REAL, MAX(type->bytes, 4)) : type,
            .offset = ROOM * (int32_t)i,
            .count = 1};
    }
    if (totals.count == 1) {
        totals = layout_of((element_type){.scalar = totals.fields->type, .lanes = 1});
    }
    snapshot made = snapshot_make(&totals, totals.bytes);
    for (size_t i = 0; i < totals.count; i++) {
        const layout_field *const field = &totals.fields[i];
        scalar_store(field->type,
                     field->type->kind == KIND_REAL ? scalar_from_real(field->type, sums[i])
                                                    : bits[i],
                     made.data + field->offset);
        if (scalar_load(field->type, made.data + field->offset) == 0) {
            mark_blank(&made, field->offset);
        }
    }
    snapshot_free(self);
    *self = made;
}

// ---- The median, by radix selection. Without its sign, a real's bits are in the order of its
// size.

enum { DIGIT_BITS = 16, DIGITS = 1 << DIGIT_BITS };

// Counts the next digit of the field's finite sizes other than 0 that start with `prefix`.
static int64_t count_digits(const snapshot *self, const layout_field *field, uint64_t prefix,
                            int shift, int64_t *counts) {
    const scalar_type *const type = field->type;
    const uint64_t infinite = scalar_from_real(type, INFINITY);
    const uint64_t unsigned_bits = UINT64_MAX >> (65 - 8 * type->bytes);
    int64_t total = 0;
    memset(counts, 0, DIGITS * sizeof *counts);
    for (int64_t start = field->offset; start < self->bytes; start += self->layout.bytes) {
        for (int64_t at = start; at < MIN(start + field->count * type->bytes, self->bytes);
             at += type->bytes) {
            const uint64_t size = scalar_load(type, self->data + at) & unsigned_bits;
            if (size > 0 && size < infinite && size >> shift >> DIGIT_BITS == prefix &&
                (self->blanks_are_data || !is_blank(self, at))) {
                counts[size >> shift & (DIGITS - 1)]++;
                total++;
            }
        }
    }
    return total;
}

// The lower or the upper of the two in the middle, or 0 if there is none.
static double middle_size(const snapshot *self, const layout_field *field, bool upper,
                          int64_t *counts) {
    uint64_t prefix = 0;
    int64_t rank = ABSENT;
    for (int shift = 8 * (int)field->type->bytes - DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
        const int64_t total = count_digits(self, field, prefix, shift, counts);
        if (total == 0) {
            return 0;
        }
        rank = rank == ABSENT ? (total - !upper) / 2 : rank;
        uint64_t digit = 0;
        for (; rank >= counts[digit]; digit++) {
            rank -= counts[digit];
        }
        prefix = prefix << DIGIT_BITS | digit;
    }
    return scalar_to_real(field->type, prefix);
}

void snapshot_find_scales(snapshot *self) {
    if (self->has_scales) {
        return;
    }
    int64_t *const counts = allocate(DIGITS, sizeof *counts);
    for (size_t i = 0; i < self->layout.count; i++) {
        const layout_field *const field = &self->layout.fields[i];
        if (field->type->kind == KIND_REAL) {
            self->scales[i] = middle_size(self, field, false, counts) / 2 +
                              middle_size(self, field, true, counts) / 2;
        }
    }
    self->has_scales = true;
    free(counts);
}
