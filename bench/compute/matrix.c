#include "compute/matrix.h"

#include <inttypes.h>

// An element is 1 with some bits flipped at random: as many as leave a round's sums exact, in
// whatever order they are made. That is the sign, the exponent's last bit and five of the fraction,
// so 0.5 to 2 in 64ths. NVIDIA adds fp8 with only 14 bits, so those are 0.5 or 1. Bytes just wrap.
static const struct {
    unsigned bits, fraction_bits;
    uint32_t ones, random_bits; // of a word
} FORMATS[FORMAT_COUNT] = {
    [HALVES] = {.bits = 16, .fraction_bits = 10, .ones = 0x3c003c00, .random_bits = 0x87e087e0},
    [BFLOATS] = {.bits = 16, .fraction_bits = 7, .ones = 0x3f803f80, .random_bits = 0x80fc80fc},
    [TF32S] = {.bits = 32, .fraction_bits = 23, .ones = 0x3f800000, .random_bits = 0x80fc0000},
    [BYTES] = {.bits = 8, .ones = 0x01010101, .random_bits = UINT32_MAX},
    [FP8S] = {.bits = 8, .fraction_bits = 3, .ones = 0x38383838, .random_bits = 0x88888888},
};

static uint32_t operand_word(matrix_format format, uint64_t at) {
    return (random_word(1, at) & FORMATS[format].random_bits) ^ FORMATS[format].ones;
}

static void generate_operands(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = operand_word(self->seed, first + i);
    }
}

static const char *spell_operands(const pattern *self, spelling *out) {
    return spell_function(out, "operands",
                          "return (random_word(1, i) & %#" PRIx32 ") ^ %#" PRIx32 ";",
                          FORMATS[self->seed].random_bits, FORMATS[self->seed].ones);
}

pattern matrix_operands(const matrix_instruction *with) {
    return with->built_in ? pattern_repeating(&FORMATS[with->format].ones, sizeof(uint32_t))
                          : (pattern){.generate = generate_operands,
                                      .seed = with->format,
                                      .spell = spell_operands};
}

// Of the element in the low bits.
static double element_value(matrix_format format, uint32_t word) {
    if (format == BYTES) {
        return (int8_t)word;
    }
    const uint32_t unit = 1U << FORMATS[format].fraction_bits;
    const double size = (1 + (double)(word % unit) / unit) * (word & unit ? 1 : 0.5);
    return word >> (FORMATS[format].bits - 1) & 1 ? -size : size;
}

// A row of a and a column of b are eight words long. Four work-items hold a word each of the first
// half, and another of the second. They share rows r and r + 8 of a and of the tile, where each has
// two columns. b lies in memory by halves, and there by columns, which is how wgmma reads it.
double matrix_gain(const matrix_instruction *with, unsigned item, unsigned tile, unsigned word) {
    if (with->built_in) {
        return (double)with->depth * (with->has_fnuz_bytes ? 0.25 : 1);
    }
    const unsigned column = item % 4 * 2 + word % 2;
    double sum = 0;
    for (unsigned k = 0; k < 8; k++) {
        const unsigned a_at = (item / 4 * 4 + k % 4) * 4 + k / 4 * 2 + word / 2;
        const unsigned b_at = A_WORDS + tile * B_WORDS + k / 4 * WARP + column * 4 + k % 4;
        for (unsigned shift = 0; shift < 32; shift += FORMATS[with->format].bits) {
            sum += element_value(with->format, operand_word(with->format, a_at) >> shift) *
                   element_value(with->format, operand_word(with->format, b_at) >> shift);
        }
    }
    return sum;
}

static uint32_t sum_word(matrix_format format, double sum) {
    return format == BYTES ? (uint32_t)(int64_t)sum : (float_bits){.value = (float)sum}.bits;
}

void matrix_digests(const matrix_instruction *with, int64_t tiles, int64_t steps,
                    uint32_t digests[WARP]) {
    const int64_t rounds = with->built_in ? 0 : steps / ROUND_STEPS;
    const int64_t last_steps = steps - rounds * ROUND_STEPS;
    for (unsigned item = 0; item < WARP; item++) {
        digests[item] = 0;
        for (unsigned tile = 0; tile < tiles; tile++) {
            for (unsigned word = 0; word < with->tile_words; word++) {
                const double gain = matrix_gain(with, item, tile, word);
                const double start = with->built_in ? tile : 0;
                digests[item] += (uint32_t)rounds * sum_word(with->format, gain * ROUND_STEPS) +
                                 sum_word(with->format, start + gain * (double)last_steps);
            }
        }
    }
}
