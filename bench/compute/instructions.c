#include "compute/instructions.h"

#include <string.h>

// AMD names a device after its instruction set, as in "gfx90a:xnack-". `sets` are beginnings of
// such names.
static bool is_amd(const device_info *device, const char *sets) {
    for (size_t length = 0; *sets; sets += length + (sets[length] == ' ')) {
        length = strcspn(sets, " ");
        if (strncmp(device->name, sets, length) == 0) {
            return true;
        }
    }
    return false;
}

const char *amd_dot_product(const device_info *device) {
    return is_amd(device, "gfx11 gfx120")
               ? "__builtin_amdgcn_sudot4(true, (int)x, true, (int)factor, (int)addend, false)"
           : is_amd(device, "gfx906 gfx908 gfx90a gfx94 gfx95 gfx1011 gfx1012 gfx103")
               ? "__builtin_amdgcn_sdot4((int)x, (int)factor, (int)addend, false)"
               : NULL;
}

#define PTX(of, k, types, flags)                                                                   \
    [of] = {.format = (of),                                                                        \
            .wave = 32,                                                                            \
            .tile_words = 4,                                                                       \
            .depth = (k),                                                                          \
            .mma = "k" #k ".row.col." types,                                                       \
            .wgmma = "k" #k "." types,                                                             \
            .wgmma_flags = (flags)}

static const matrix_instruction NVIDIA[FORMAT_COUNT] = {
    PTX(HALVES, 16, "f32.f16.f16", "1, 1, 1, 0"), PTX(BFLOATS, 16, "f32.bf16.bf16", "1, 1, 1, 0"),
    PTX(TF32S, 8, "f32.tf32.tf32", "1, 1, 1"),    PTX(BYTES, 32, "s32.s8.s8", "1"),
    PTX(FP8S, 32, "f32.e4m3.e4m3", "1, 1, 1"),
};

// `as` and `words` make an operand of the first words of a or b.
#define OPERANDS(as, words) #as "(a." #words "), " #as "(b." #words ")"
#define MFMA(of, k, name, as, words)                                                               \
    .format = (of), .wave = 64, .tile_words = 4, .depth = (k),                                     \
    .built_in = "__builtin_amdgcn_mfma_" name "(" OPERANDS(as, words) ", tile, 0, 0, 0)"
#define WMMA(of, name, arguments)                                                                  \
    .format = (of), .wave = 32, .tile_words = 8, .depth = 16,                                      \
    .built_in = "__builtin_amdgcn_wmma_" name "(" arguments ")"
#define SIGNED(as, words) "true, " #as "(a." #words "), true, " #as "(b." #words "), tile, false"

// gfx908 is left out, since LLVM 19 crashes on some of these kernels for it.
static const struct {
    const char *sets;
    matrix_instruction instruction;
} AMD[] = {
    {"gfx90a gfx94", {MFMA(HALVES, 16, "f32_16x16x16f16", as_half4, s01)}},
    {"gfx90a gfx94", {MFMA(BFLOATS, 16, "f32_16x16x16bf16_1k", as_short4, s01)}},
    {"gfx94", {MFMA(TF32S, 8, "f32_16x16x8_xf32", as_float2, s01)}},
    {"gfx90a", {MFMA(BYTES, 16, "i32_16x16x16i8", as_int, s0)}},
    {"gfx94", {MFMA(BYTES, 32, "i32_16x16x32_i8", as_long, s01)}},
    {"gfx94", {MFMA(FP8S, 32, "f32_16x16x32_fp8_fp8", as_long, s01), .has_fnuz_bytes = true}},
    {"gfx11", {WMMA(HALVES, "f32_16x16x16_f16_w32", "as_half16(a), as_half16(b), tile")}},
    {"gfx11", {WMMA(BFLOATS, "f32_16x16x16_bf16_w32", "as_short16(a), as_short16(b), tile")}},
    {"gfx11", {WMMA(BYTES, "i32_16x16x16_iu8_w32", SIGNED(as_int4, lo))}},
    {"gfx120", {WMMA(HALVES, "f32_16x16x16_f16_w32_gfx12", OPERANDS(as_half8, lo) ", tile")}},
    {"gfx120", {WMMA(BFLOATS, "f32_16x16x16_bf16_w32_gfx12", OPERANDS(as_short8, lo) ", tile")}},
    {"gfx120", {WMMA(BYTES, "i32_16x16x16_iu8_w32_gfx12", SIGNED(as_int2, s01))}},
    {"gfx120", {WMMA(FP8S, "f32_16x16x16_fp8_fp8_w32_gfx12", OPERANDS(as_int2, s01) ", tile")}},
};

// Not every release of Intel's compiler declares these, though it has them.
#define DPAS(of, k, types, tile, items, a_type, a)                                                 \
    {                                                                                              \
        .format = (of), .wave = (items), .tile_words = 8, .depth = (k),                            \
        .built_in = "intel_sub_group_" types "_matrix_mad_k" #k "(as_" a_type "(" a                \
                    "), as_int8(b), tile)",                                                        \
        .preface = tile " __attribute__((overloadable)) intel_sub_group_" types "_matrix_mad_k" #k \
                        "(" a_type ", int8, " tile                                                 \
                        "); __attribute__((intel_reqd_sub_group_size(" #items ")))"                \
    }

// A sub-group of 16 has twice the columns, but the same a among twice as many work-items.
static const matrix_instruction INTEL[] = {
    DPAS(HALVES, 16, "f16_f16", "float8", 8, "int8", "a"),
    DPAS(BFLOATS, 16, "bf16_bf16", "float8", 8, "int8", "a"),
    DPAS(BYTES, 32, "i8_i8", "int8", 8, "int8", "a"),
    DPAS(HALVES, 16, "f16_f16", "float8", 16, "short8", "a.lo"),
    DPAS(BFLOATS, 16, "bf16_bf16", "float8", 16, "short8", "a.lo"),
    DPAS(BYTES, 32, "i8_i8", "int8", 16, "short8", "a.lo"),
};

const matrix_instruction *matrix_instruction_of(const device_info *device, matrix_format format) {
    // PTX has had mma for fp8 since version 8.4, which came with driver 550.
    const bool has_fp8 = device->compute_capability >= 89 &&
                         compare_naturally(device->driver, "NVIDIA CUDA 550") >= 0;
    if (format == FP8S ? has_fp8 : device->compute_capability >= 80) {
        return &NVIDIA[format];
    }
    for (size_t i = 0; i < COUNT_OF(AMD); i++) {
        if (AMD[i].instruction.format == format && is_amd(device, AMD[i].sets)) {
            return &AMD[i].instruction;
        }
    }
    for (size_t i = 0; i < COUNT_OF(INTEL); i++) {
        if (INTEL[i].format == format && INTEL[i].wave == device->matrix_sub_group) {
            return &INTEL[i];
        }
    }
    return NULL;
}
