#include "compute/chains.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compute/half.h"

// Rounds once, since the product is exact. The x87 computes with more bits than a type has, and
// then rounds never or twice, so it needs the library's fma, which is far slower.
#if FLT_EVAL_METHOD == 0
#define MULTIPLY_ADD(x, factor, addend) ((x) * (factor) + (addend))
#else
#define MULTIPLY_ADD(x, factor, addend) _Generic((x), float : fmaf, double : fma)(x, factor, addend)
#endif

VECTORISED static void advance_fp32(void *x, void *y, size_t count, int64_t steps, const lane *k) {
    (void)y;
    float *restrict const xs = x;
    for (int64_t step = 0; step < steps; step++) {
        for (size_t i = 0; i < count; i++) {
            xs[i] = MULTIPLY_ADD(xs[i], k[0].fp32, k[2].fp32);
            xs[i] = MULTIPLY_ADD(xs[i], k[1].fp32, k[2].fp32);
        }
    }
}

VECTORISED static void accumulate_fp32(void *x, void *y, size_t count, int64_t steps,
                                       const lane *k) {
    float *restrict const xs = x;
    float *restrict const ys = y;
    for (int64_t step = 0; step < steps; step++) {
        for (size_t i = 0; i < count; i++) {
            xs[i] = MULTIPLY_ADD(ys[i], k[0].fp32, xs[i]);
            ys[i] = MULTIPLY_ADD(xs[i], k[1].fp32, ys[i]);
        }
    }
}

VECTORISED static void advance_fp64(void *x, void *y, size_t count, int64_t steps, const lane *k) {
    (void)y;
    double *restrict const xs = x;
    for (int64_t step = 0; step < steps; step++) {
        for (size_t i = 0; i < count; i++) {
            xs[i] = MULTIPLY_ADD(xs[i], k[0].fp64, k[2].fp64);
            xs[i] = MULTIPLY_ADD(xs[i], k[1].fp64, k[2].fp64);
        }
    }
}

VECTORISED static void advance_fp16(void *x, void *y, size_t count, int64_t steps, const lane *k) {
    (void)y;
    uint32_t *restrict const xs = x;
    const float a = half_value(k[0].word);
    const float b = half_value(k[1].word);
    for (int64_t step = 0; step < steps; step++) {
        for (size_t i = 0; i < count; i++) {
            xs[i] = halves_multiply_add(halves_multiply_add(xs[i], a, k[2].word), b, k[2].word);
        }
    }
}

VECTORISED static void advance_int32(void *x, void *y, size_t count, int64_t steps, const lane *k) {
    (void)k;
    uint32_t *restrict const xs = x;
    uint32_t *restrict const ys = y;
    for (int64_t step = 0; step < steps; step++) {
        for (size_t i = 0; i < count; i++) {
            xs[i] += ys[i] * ys[i];
            ys[i] += xs[i] * xs[i];
        }
    }
}

static inline uint32_t dot_bytes(uint32_t a, uint32_t b) {
    int32_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        sum += (int8_t)(a >> shift) * (int8_t)(b >> shift);
    }
    return (uint32_t)sum;
}

VECTORISED static void advance_int8(void *x, void *y, size_t count, int64_t steps, const lane *k) {
    uint32_t *restrict const xs = x;
    uint32_t *restrict const ys = y;
    for (int64_t step = 0; step < steps; step++) {
        for (size_t i = 0; i < count; i++) {
            xs[i] += dot_bytes(ys[i], k[0].word);
            ys[i] += dot_bytes(xs[i], k[1].word);
        }
    }
}

// Floats gain c / 2 at each step. They start from 1 to 2, and halves from -2047 to -1024.
const arithmetic ARITHMETICS[ARITHMETIC_COUNT] = {
    [FP32] = {"FP32", "float", 4, 2, .constants = {{.fp32 = -2}, {.fp32 = -0.5F}, {.fp32 = 0.3F}},
              .random_bits = {0x007fffff, 0x007fffff}, .fixed_bits = {0x3f800000, 0x3f800000},
              .advance = advance_fp32},
    [FP64] = {"FP64", "double", 8, 2, .constants = {{.fp64 = -2}, {.fp64 = -0.5}, {.fp64 = 0.3}},
              .random_bits = {UINT32_MAX, 0x000fffff}, .fixed_bits = {0, 0x3ff00000},
              .advance = advance_fp64},
    [FP16] = {"FP16", "uint", 4, 4,
              .constants = {{.word = 0xc000c000}, {.word = 0xb800b800}, {.word = 0x40004000}},
              .random_bits = {0x03ff03ff, 0x03ff03ff}, .fixed_bits = {0xe400e400, 0xe400e400},
              .advance = advance_fp16},
    [INT32] = {"INT32", "uint", 4, 2, true, .random_bits = {UINT32_MAX, UINT32_MAX},
               .advance = advance_int32},
    [INT8] = {"INT8", "uint", 4, 8, true, .constants = {{.word = 0x5b2d9347}, {.word = 0xc1753be9}},
              .random_bits = {UINT32_MAX, UINT32_MAX}, .advance = advance_int8},
    // x and y go round an ellipse, by an angle that is no fraction of a turn.
    [FP32_ACCUMULATED] = {"ACCUMULATED", "float", 4, 2, true,
                          .constants = {{.fp32 = 0.5F}, {.fp32 = -0.5F}},
                          .random_bits = {0x007fffff, 0x007fffff},
                          .fixed_bits = {0x3f800000, 0x3f800000}, .advance = accumulate_fp32},
};

static void generate_starts(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    const arithmetic *const kind = &ARITHMETICS[self->seed];
    for (uint64_t at = first; at < first + count; at++) {
        *out++ = (random_word(1, at) & kind->random_bits[at % 2]) | kind->fixed_bits[at % 2];
    }
}

static const char *spell_starts(const pattern *self, spelling *out) {
    const uint32_t *const random_bits = ARITHMETICS[self->seed].random_bits;
    const uint32_t *const fixed_bits = ARITHMETICS[self->seed].fixed_bits;
    return spell_function(out, "starts",
                          random_bits[1] == UINT32_MAX ? "return random_word(1, i);"
                          : random_bits[0] == UINT32_MAX
                              ? "return i %% 2 ? (random_word(1, i) & %#" PRIx32 ") | %#" PRIx32
                                " : random_word(1, i);"
                              : "return (random_word(1, i) & %#" PRIx32 ") | %#" PRIx32 ";",
                          random_bits[1], fixed_bits[1]);
}

pattern chain_starts(arithmetic_id id) {
    return (pattern){generate_starts, id, .spell = spell_starts};
}

int64_t chain_starts_bytes(arithmetic_id id, int64_t width) {
    return width * (int64_t)ARITHMETICS[id].lane_bytes * 2 * CHAIN_STARTS;
}

void chain_digests(arithmetic_id id, int64_t width, int64_t chains, int64_t steps,
                   uint32_t digests[CHAIN_STARTS]) {
    const arithmetic *const kind = &ARITHMETICS[id];
    const pattern starts = chain_starts(id);
    const int64_t bytes = chain_starts_bytes(id, width);
    unsigned char *const x = allocate((size_t)bytes, 1);
    unsigned char *const y = x + bytes / 2;
    pattern_write(&starts, 0, bytes, x);
    kind->advance(x, y, (size_t)width * CHAIN_STARTS, steps, kind->constants);

    const int64_t vector_bytes = width * (int64_t)kind->lane_bytes;
    for (int64_t item = 0; item < CHAIN_STARTS; item++) {
        digests[item] = 0;
        for (int64_t at = item * vector_bytes; at < (item + chains) * vector_bytes; at += 4) {
            uint32_t word = 0;
            memcpy(&word, (kind->paired ? y : x) + at % (bytes / 2), sizeof word);
            digests[item] += word;
        }
    }
    free(x);
}
