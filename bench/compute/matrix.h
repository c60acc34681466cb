// The host's side of kernels/compute_matrix.cl.
#pragma once

#include "patterns/pattern.h"

enum {
    WARP = 32,                                       // work-items that hold a tile between them
    MATRIX_ITEM_OPERATIONS = 2 * 16 * 8 * 16 / WARP, // each one's part of a step on one tile
    MATRIX_SHARES_BYTES = WARP * 32,
};

// Each work-item's share of the two matrices: four words of A, two of B, and two unused.
pattern matrix_shares(void);

// The sum of the words of its tiles, for each work-item of a warp. Exact up to 65536 steps.
void matrix_digests(int64_t tiles, int64_t steps, uint32_t digests[WARP]);
