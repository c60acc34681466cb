// The host's side of kernels/compute.cl: where its chains start, and where they must end.
#pragma once

#include "patterns/pattern.h"

typedef enum { FP32, FP64, FP16, INT32, INT8, FP32_ACCUMULATED, ARITHMETIC_COUNT } arithmetic_id;

// Work-items take their chains' starts from a table of this many, so the host has few to follow.
enum { CHAIN_STARTS = 64 };

// A half gains 1 at each step, and cannot count past 2048.
enum { MOST_STEPS = 65536, MOST_FP16_STEPS = 3072 };

typedef union {
    float fp32;
    double fp64;
    uint32_t word;
} lane;

typedef struct {
    const char *macro, *lane_type; // in the kernel
    size_t lane_bytes;
    int64_t lane_operations; // in one multiply-add
    bool paired;             // a chain is two vectors, x and y, and y is its result
    lane constants[3];       // a, b and c

    uint32_t random_bits[2], fixed_bits[2]; // of the even and odd words of the starts
    // Takes `count` lanes, in pairs if so, through `steps` steps.
    void (*advance)(void *x, void *y, size_t count, int64_t steps, const lane *constants);
} arithmetic;

extern const arithmetic ARITHMETICS[ARITHMETIC_COUNT];

// The table of starts: CHAIN_STARTS vectors for x, and then as many for y.
pattern chain_starts(arithmetic_id id);
int64_t chain_starts_bytes(arithmetic_id id, int64_t width);

// The sum of the results' words, for each of the first CHAIN_STARTS work-items. The rest repeat it.
void chain_digests(arithmetic_id id, int64_t width, int64_t chains, int64_t steps,
                   uint32_t digests[CHAIN_STARTS]);
