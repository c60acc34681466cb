// The host's side of kernels/compute_matrix*.cl: their operands, and what their sums must be.
#pragma once

#include "compute/instructions.h"
#include "patterns/pattern.h"

enum {
    WARP = 32,
    MOST_TILES = 32,
    ROUND_STEPS = 128, // after which NVIDIA's kernel starts its sums anew
    A_WORDS = 4 * WARP,
    B_WORDS = 2 * WARP,
    MATRIX_OPERANDS_BYTES = 4 * (A_WORDS + MOST_TILES * B_WORDS),
};

// For NVIDIA, a and then each tile's b, at random. For the others, one element over and over.
pattern matrix_operands(const matrix_instruction *with);

// What one step adds to word `word` of a work-item's part of a tile.
double matrix_gain(const matrix_instruction *with, unsigned item, unsigned tile, unsigned word);

// The sum of the words of its tiles, for each of the first WARP work-items. The rest repeat it.
void matrix_digests(const matrix_instruction *with, int64_t tiles, int64_t steps,
                    uint32_t digests[WARP]);
