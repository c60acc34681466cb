#include "compute/matrix.h"

#include "compute/half.h"

// Two halves, each 1 or 1.5 with either sign. Their sums are exact in whatever order they are made.
static uint32_t share_word(uint64_t at) {
    return (random_word(1, at) & 0x82008200U) | 0x3c003c00U;
}

static void generate_shares(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    (void)self;
    for (size_t i = 0; i < count; i++) {
        out[i] = share_word(first + i);
    }
}

static const char *spell_shares(const pattern *self, spelling *out) {
    (void)self;
    return spell_function(out, "shares", "return (random_word(1, i) & 0x82008200) | 0x3c003c00;");
}

pattern matrix_shares(void) {
    return (pattern){generate_shares, .spell = spell_shares};
}

// PTX gives four work-items to each row of A (or two rows, 8 apart) and to each column of B. Along
// the shared index k, they take two halves each by turns.
static float element(unsigned line, unsigned k, unsigned word) {
    const unsigned item = line % 8 * 4 + k % 8 / 2;
    return half_value(share_word(item * 8 + word) >> (k % 2 * 16));
}

static float product(unsigned row, unsigned column) {
    float sum = 0;
    for (unsigned k = 0; k < 16; k++) {
        sum += element(row, k, row / 8 + k / 8 * 2) * element(column, k, 4 + k / 8);
    }
    return sum;
}

void matrix_digests(int64_t tiles, int64_t steps, uint32_t digests[WARP]) {
    for (unsigned item = 0; item < WARP; item++) {
        digests[item] = 0;
        for (unsigned i = 0; i < 4; i++) {
            const float gain = product(item / 4 + i / 2 * 8, item % 4 * 2 + i % 2) * (float)steps;
            for (int64_t tile = 0; tile < tiles; tile++) {
                digests[item] += (float_bits){.value = (float)(tile + 1) + gain}.bits;
            }
        }
    }
}
