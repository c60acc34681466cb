// c = a * b for N x N matrices that are stored by rows. `plain` is the definition, and gives the
// right answer. `tiled` is the one that gemm.json tunes.
//
// A work-group of TX x TY work-items computes one block of c, and each of them WX x WY elements of
// it. The group goes through a and b in slices of depth TK, which it keeps in local memory. N must
// divide by TK and by both sides of the block.

#ifndef WY
#define WY 1
#endif
#ifndef TK
#define TK 16
#endif
#ifndef PAD
#define PAD 0 // spreads the rows of a's slice over the banks of local memory
#endif

#define BLOCK_X (TX * WX)
#define BLOCK_Y (TY * WY)

// Where in its block a work-item's i-th column or row lies. It gets runs of up to four, which it
// can load at once, and the next work-item gets the next run.
#define RUN(w) ((w) % 4 == 0 ? 4 : (w) % 2 == 0 ? 2 : 1)
#define PLACE(i, item, items, w) (((i) / RUN(w) * (items) + (item)) * RUN(w) + (i) % RUN(w))

kernel void plain(global const float *a, global const float *b, global float *c) {
    const int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < N; k++) {
        sum += a[row * N + k] * b[k * N + column];
    }
    c[row * N + column] = sum;
}

__attribute__((reqd_work_group_size(TX, TY, 1)))
kernel void tiled(global const float *restrict a, global const float *restrict b,
                  global float *restrict c) {
    local float a_slice[TK][BLOCK_Y + PAD] __attribute__((aligned(16)));
    local float b_slice[TK][BLOCK_X] __attribute__((aligned(16)));
    const uint x = get_local_id(0), y = get_local_id(1), item = y * TX + x;
    const uint left = get_group_id(0) * BLOCK_X, top = get_group_id(1) * BLOCK_Y;
    float sums[WY][WX] = {{0}};

    for (uint depth = 0; depth < N; depth += TK) {
#pragma unroll
        for (uint first = 0; first < TK * BLOCK_Y; first += TX * TY) {
            const uint row = (first + item) / TK, k = (first + item) % TK;
            if (row < BLOCK_Y) {
                a_slice[k][row] = a[(top + row) * N + depth + k];
            }
        }
#pragma unroll
        for (uint first = 0; first < TK * BLOCK_X; first += TX * TY) {
            const uint k = (first + item) / BLOCK_X, column = (first + item) % BLOCK_X;
            if (k < TK) {
                b_slice[k][column] = b[(depth + k) * N + left + column];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 4
        for (uint k = 0; k < TK; k++) {
#pragma unroll
            for (uint i = 0; i < WY; i++) {
#pragma unroll
                for (uint j = 0; j < WX; j++) {
                    sums[i][j] += a_slice[k][PLACE(i, y, TY, WY)] * b_slice[k][PLACE(j, x, TX, WX)];
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (uint i = 0; i < WY; i++) {
#pragma unroll
        for (uint j = 0; j < WX; j++) {
            c[(top + PLACE(i, y, TY, WY)) * N + left + PLACE(j, x, TX, WX)] = sums[i][j];
        }
    }
}
