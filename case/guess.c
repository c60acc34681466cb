#include "case/guess.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LOOKS = 1 << 16 };

// The places that tell something, spread over the buffer.
typedef struct {
    const uint8_t *data;
    int64_t *offsets;
    int64_t count;
} evidence;

static bool tells(const uint8_t *before, const uint8_t *after, int64_t at, int64_t bytes) {
    static const uint8_t ZEROS[sizeof(double)];
    return memcmp(after + at, ZEROS, (size_t)bytes) != 0 &&
           (!before || memcmp(after + at, before + at, (size_t)bytes) != 0);
}

static evidence gather(const uint8_t *before, const uint8_t *after, int64_t bytes, int64_t step) {
    int64_t telling = 0;
    for (int64_t at = 0; bytes % step == 0 && at + step <= bytes; at += step) {
        telling += tells(before, after, at, step);
    }
    evidence e = {.data = after};
    e.offsets = allocate((size_t)MIN(telling, MOST_LOOKS), sizeof *e.offsets);
    // An odd stride meets every channel of a picture.
    const int64_t stride = (telling / MOST_LOOKS + 1) | 1;
    for (int64_t at = 0, seen = 0; seen < telling; at += step) {
        if (tells(before, after, at, step) && seen++ % stride == 0) {
            e.offsets[e.count++] = at;
        }
    }
    return e;
}

// Real data has everyday magnitudes, which a third of all random floats have, and a 26th of
// doubles.
static double everyday_share(const evidence *e, const scalar_type *type, int64_t shift) {
    int64_t count = 0;
    for (int64_t i = 0; i < e->count; i++) {
        uint8_t turned[sizeof(double)];
        for (int64_t b = 0; b < type->bytes; b++) {
            turned[b] = e->data[e->offsets[i] + (b + shift) % type->bytes];
        }
        const double size = fabs(scalar_to_real(type, scalar_load(type, turned)));
        count += size > 0x1p-40 && size < 0x1p40;
    }
    return (double)count / (double)MAX(e->count, 1);
}

// A grey picture can look like reals too, but then it still does with the halves of each exchanged.
static bool holds_reals(const evidence *e, const scalar_type *type) {
    const double share = everyday_share(e, type, 0);
    return share >= 0.75 && share - everyday_share(e, type, type->bytes / 2) >= 0.25;
}

// The sum of the steps from each value to the next, taken as `type` from byte `shift` on.
static int64_t roughness(const evidence *e, const scalar_type *type, int64_t shift) {
    int64_t sum = 0;
    for (int64_t i = 1; i < e->count; i++) {
        const uint64_t a = scalar_load(type, e->data + e->offsets[i - 1] + shift);
        const uint64_t b = scalar_load(type, e->data + e->offsets[i] + shift);
        sum += llabs((int64_t)scalar_extended(type, a) - (int64_t)scalar_extended(type, b));
    }
    return sum;
}

// The high bytes of 16-bit integers change much more slowly than the low ones. NULL if they don't.
static const scalar_type *short_type(const evidence *e) {
    const int64_t low = roughness(e, scalar_type_of(KIND_UNSIGNED, 1), 0);
    const int64_t high = roughness(e, scalar_type_of(KIND_UNSIGNED, 1), 1);
    const int64_t signed_high = roughness(e, scalar_type_of(KIND_SIGNED, 1), 1);
    return 4 * MIN(high, signed_high) < low
               ? scalar_type_of(signed_high < high ? KIND_SIGNED : KIND_UNSIGNED, 2)
               : NULL;
}

const scalar_type *guess_type(const uint8_t *before, const uint8_t *after, int64_t bytes) {
    static const int64_t SIZES[] = {sizeof(float), sizeof(double), sizeof(int16_t)};
    const scalar_type *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(SIZES); i++) {
        const evidence e = gather(before, after, bytes, SIZES[i]);
        const scalar_type *const real = scalar_type_of(KIND_REAL, SIZES[i]);
        found = SIZES[i] == sizeof(int16_t) ? short_type(&e) : holds_reals(&e, real) ? real : NULL;
        free(e.offsets);
    }
    return found ? found : scalar_type_of(KIND_UNSIGNED, 1);
}
