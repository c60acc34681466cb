// c = a * b for N x N matrices that are stored by rows. `plain` is the definition, and gives the
// right answer. `tiled` is the one that gemm.json tunes.
//
// A work-group of TX x TY work-items computes one block of c, and each of them WX x WY elements of
// it. The group goes through a and b in slices of depth TK, which it keeps in local memory. N must
// divide by TK and by both sides of the block, and TK and the block's width by 4.
//
// Nothing is used right after it was loaded, so the multiplications never wait: the next slice is
// on its way from global memory, and the next factors from local memory.

#ifndef WY
#define WY 1
#endif
#ifndef TK
#define TK 8
#endif
#ifndef PAD
#define PAD 4 // spreads the rows of a's slice over the banks of local memory
#endif

#define BLOCK_X (TX * WX)
#define BLOCK_Y (TY * WY)
#define ITEMS (TX * TY)

// Arrays stay in registers only if the loops over them are unrolled.
#define EACH(i, count) _Pragma("unroll") for (uint i = 0; i < (count); i++)

// Where in its block a work-item's i-th column or row lies. It gets runs of up to four, which it
// can load at once, and the next work-item gets the next run.
#define RUN(w) ((w) % 4 == 0 ? 4 : (w) % 2 == 0 ? 2 : 1)
#define PLACE(i, item, items, w) (((i) / RUN(w) * (items) + (item)) * RUN(w) + (i) % RUN(w))

// A slice is copied four floats at a time, and the work-items take those by turns.
#define A_FOURS (BLOCK_Y * TK / 4)
#define B_FOURS (BLOCK_X * TK / 4)
#define TURNS(fours) (((fours) + ITEMS - 1) / ITEMS)
#define IS_AMONG(at, fours) ((fours) % ITEMS == 0 || (at) < (fours))

typedef struct { float a[TK][BLOCK_Y + PAD], b[TK][BLOCK_X]; } __attribute__((aligned(16))) slice;
typedef struct { float4 a[TURNS(A_FOURS)], b[TURNS(B_FOURS)]; } share; // one work-item's
typedef struct { float a[WY], b[WX]; } factors; // one work-item's, at one depth

kernel void plain(global const float *a, global const float *b, global float *c) {
    const int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < N; k++) {
        sum += a[row * N + k] * b[k * N + column];
    }
    c[row * N + column] = sum;
}

// a and b point at the slice's corners.
void fetch(share *to, global const float *a, global const float *b, const uint item) {
    EACH(turn, TURNS(A_FOURS)) {
        const uint at = turn * ITEMS + item;
        const uint row = at / (TK / 4), k = at % (TK / 4) * 4;
        if (IS_AMONG(at, A_FOURS)) {
            to->a[turn] = *(global const float4 *)(a + row * N + k);
        }
    }
    EACH(turn, TURNS(B_FOURS)) {
        const uint at = turn * ITEMS + item;
        const uint k = at / (BLOCK_X / 4), column = at % (BLOCK_X / 4) * 4;
        if (IS_AMONG(at, B_FOURS)) {
            to->b[turn] = *(global const float4 *)(b + k * N + column);
        }
    }
}

// Turns a's slice on its side, so that a work-item's factors are neighbours.
void keep(local slice *to, const share *from, const uint item) {
    EACH(turn, TURNS(A_FOURS)) {
        const uint at = turn * ITEMS + item, row = at / (TK / 4), k = at % (TK / 4) * 4;
        if (IS_AMONG(at, A_FOURS)) {
            to->a[k][row] = from->a[turn].s0;
            to->a[k + 1][row] = from->a[turn].s1;
            to->a[k + 2][row] = from->a[turn].s2;
            to->a[k + 3][row] = from->a[turn].s3;
        }
    }
    EACH(turn, TURNS(B_FOURS)) {
        const uint at = turn * ITEMS + item;
        if (IS_AMONG(at, B_FOURS)) {
            ((local float4 *)to->b)[at] = from->b[turn];
        }
    }
}

void pick(factors *to, local const slice *from, const uint k) {
    EACH(i, WY) to->a[i] = from->a[k][PLACE(i, (uint)get_local_id(1), TY, WY)];
    EACH(j, WX) to->b[j] = from->b[k][PLACE(j, (uint)get_local_id(0), TX, WX)];
}

// Goes to and fro, so that each multiplication shares a factor with the one before.
void multiply(float sums[WY][WX], const factors *f) {
    EACH(i, WY) EACH(n, WX) {
        const uint j = i % 2 ? WX - 1 - n : n;
        sums[i][j] += f->a[i] * f->b[j];
    }
}

__attribute__((reqd_work_group_size(TX, TY, 1)))
kernel void tiled(global const float *restrict a, global const float *restrict b,
                  global float *restrict c) {
    const uint x = get_local_id(0), y = get_local_id(1), item = y * TX + x;
    const uint left = get_group_id(0) * BLOCK_X, top = get_group_id(1) * BLOCK_Y;
    local slice slices[2];
    share coming;
    factors picked[2];
    float sums[WY][WX] = {{0}};

    a += top * N, b += left;
    fetch(&coming, a, b, item);
    keep(&slices[0], &coming, item);
    barrier(CLK_LOCAL_MEM_FENCE);
    pick(&picked[0], &slices[0], 0);

    for (uint done = 0; done < N / TK; done++) {
        // After the last slice comes the first again, which costs less than a branch would.
        const uint depth = (done + 1) % (N / TK) * TK;
        fetch(&coming, a + depth, b + depth * N, item);
        EACH(k, TK - 1) {
            pick(&picked[(k + 1) % 2], &slices[done % 2], k + 1);
            multiply(sums, &picked[k % 2]);
        }
        keep(&slices[(done + 1) % 2], &coming, item);
        barrier(CLK_LOCAL_MEM_FENCE);
        pick(&picked[0], &slices[(done + 1) % 2], 0);
        multiply(sums, &picked[1]);
    }

    c += top * N + left;
    EACH(i, WY) EACH(j, WX) c[PLACE(i, y, TY, WY) * N + PLACE(j, x, TX, WX)] = sums[i][j];
}
