// The vendors' own instructions that OpenCL C has no word for, and which devices have them.
#pragma once

#include "device/device.h"

typedef enum { HALVES, BFLOATS, TF32S, BYTES, FP8S, FORMAT_COUNT } matrix_format;

// An expression for `addend` plus the dot product of the bytes of `x` and `factor`, or NULL.
const char *amd_dot_product(const device_info *device);

typedef struct {
    matrix_format format;
    bool has_fnuz_bytes; // its fp8 is worth half of what the same bits are elsewhere
    int64_t wave;        // work-items that hold a tile between them
    int64_t tile_words;  // in each of them
    int64_t depth;       // products in each sum of a step
    // NVIDIA's have their shape and types in PTX, and what wgmma takes after its operands.
    const char *mma, *wgmma, *wgmma_flags;
    // The others are built-ins, given as an expression of `tile` and of the uint8s `a` and `b`.
    const char *built_in;
    const char *preface; // optional, for just before the kernel
} matrix_instruction;

// NULL if clsweep knows none for this device.
const matrix_instruction *matrix_instruction_of(const device_info *device, matrix_format format);
