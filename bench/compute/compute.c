// Arithmetic throughput: chains of multiply-adds that touch no memory.
#include <inttypes.h>
#include <string.h>

#include "compute/chains.h"
#include "compute/matrix.h"
#include "measure/trial.h"
#include "opencl/hopper.h"
#include "sweep/workload.h"

extern const char compute_cl[], compute_matrix_cl[], compute_matrix_ptx_cl[];

// The first variants are the arithmetics. One for each matrix_format follows.
enum { MATRIX = INT8 + 1 };
enum { STEPS = AXIS_OWN, FORM };
enum { FORM_SCALE, FORM_ACCUMULATE };
enum { MOST_CHAINS = MOST_TILES, USUAL_TILES = 4, WGMMA_TILES = 16, WARP_GROUP = 4 * WARP };

typedef struct {
    uint32_t digests[CHAIN_STARTS];
} compute_state;

static bool is_matrix(const point *p) {
    return p->variant >= MATRIX;
}

static arithmetic_id arithmetic_of(const point *p) {
    return p->at[FORM] == FORM_ACCUMULATE ? FP32_ACCUMULATED : (arithmetic_id)p->variant;
}

static const matrix_instruction *instruction_of(const plan *planned) {
    return matrix_instruction_of(planned->device, (matrix_format)(planned->p.variant - MATRIX));
}

static bool uses_ptx(const plan *planned) {
    const int64_t capability = planned->device->compute_capability;
    return (planned->p.variant == FP16 && capability >= 53) ||
           (planned->p.variant == INT8 && capability >= 61);
}

// Only Hopper has it, and not its successors. On few tiles it is no faster than mma.sync.
static bool uses_wgmma(const plan *planned, int64_t tiles) {
    return planned->device->compute_capability == 90 && planned->p.local % WARP_GROUP == 0 &&
           tiles % WGMMA_TILES == 0;
}

// The instructions of one step in one work-item. A processor's instruction is a whole vector.
static int64_t step_instructions(const plan *planned) {
    const point *const p = &planned->p;
    return is_matrix(p) ? p->unroll
                        : 2 * p->unroll * (device_is_processor(planned->device) ? 1 : p->width);
}

// A GPU counts and branches in the slots that would do arithmetic, so its loop must be long.
static int64_t loop_steps(const plan *planned) {
    const int64_t instructions =
        effort_on(planned->device, (effort){is_matrix(&planned->p) ? 64 : 1024, 96, 1});
    return MAX(1, instructions / step_instructions(planned));
}

static void plan_chains(plan *out) {
    point *const p = &out->p;
    const uint32_t traits = out->device->traits;
    const bool needs_khronos_dot =
        p->variant == INT8 && !uses_ptx(out) && !amd_dot_product(out->device);
    // The usual form goes unnamed, so its rows match those of files that have no other.
    p->at[FORM] = p->at[FORM] == FORM_SCALE ? ABSENT : p->at[FORM];
    if (p->variant == FP64 && !(traits & TRAIT_FP64)) {
        plan_skip(out, "the device has no double precision (cl_khr_fp64)");
    } else if (p->variant == FP16 && !uses_ptx(out) && !(traits & TRAIT_FP16)) {
        plan_skip(out, "the device has no half precision (cl_khr_fp16)");
    } else if (p->variant == FP16 && !uses_ptx(out) && p->width == 16) {
        plan_skip(out, "width 16 is 32 halves, and OpenCL has no vector of so many");
    } else if (needs_khronos_dot && !(traits & TRAIT_INTEGER_DOT)) {
        plan_skip(out, "the device has no 8-bit dot product (cl_khr_integer_dot_product)");
    } else if (p->variant == FP32 || p->variant == FP16) {
        plan_exact_floats(out);
    } else if (needs_khronos_dot && compare_naturally(out->device->opencl, "OpenCL 3") > 0) {
        // Compilers declare the dot product only in the newer language, which is not their default.
        out->build_options = USUAL_BUILD_OPTIONS " -cl-std=CL3.0";
    }
    plan_width(out);
}

static void plan_tiles(plan *out) {
    point *const p = &out->p;
    const matrix_instruction *const with = instruction_of(out);
    if (p->unroll == ABSENT) { // a larger group has too few registers for wgmma's tiles
        p->unroll =
            uses_wgmma(out, WGMMA_TILES) && p->local / WARP_GROUP <= 4 ? WGMMA_TILES : USUAL_TILES;
    }
    if (!with) {
        plan_skip(out, "the device has no matrix instruction for this format that clsweep knows");
    } else if (p->local == 0 || p->local % with->wave != 0) {
        // The instruction is undefined in a wave that is not whole.
        plan_skip(out, "the matrix instruction needs a local size that divides by %" PRId64,
                  with->wave);
    }
}

// In one step of one chain or tile, for each work-item.
static int64_t step_operations(const plan *planned) {
    const point *const p = &planned->p;
    return is_matrix(p) ? 2 * instruction_of(planned)->depth * instruction_of(planned)->tile_words
                        : 2 * p->width * ARITHMETICS[arithmetic_of(p)].lane_operations;
}

static void plan_point(plan *out) {
    point *const p = &out->p;
    (is_matrix(p) ? plan_tiles : plan_chains)(out);
    if (p->unroll > MOST_CHAINS) {
        plan_skip(out, "unroll %" PRId64 " is above the limit of %d chains", p->unroll,
                  MOST_CHAINS);
    }
    if (out->skip.length > 0) {
        return;
    }
    const int64_t unit_items = effort_on(out->device, (effort){8192, 256, 8});
    const int64_t items = unit_items * out->device->compute_units;
    const int64_t most_steps = p->variant == FP16 ? MOST_FP16_STEPS : MOST_STEPS;
    if (p->at[STEPS] > most_steps) {
        plan_skip(out, "half precision can count at most %" PRId64 " steps", most_steps);
    } else if (p->at[STEPS] == ABSENT) {
        const effort unit_instructions = {is_matrix(p) ? 1 << 26 : 1 << 29, 1 << 24, 256};
        const int64_t steps =
            effort_on(out->device, unit_instructions) / unit_items / step_instructions(out);
        p->at[STEPS] = MIN(plan_share(out, steps, items, loop_steps(out)), most_steps);
    }
    plan_items(out, items);
    plan_buffer(out, MEMORY_DEVICE, 4 * p->global);
    out->operations =
        saturating_product(p->global, p->unroll * p->at[STEPS] * step_operations(out));
}

// AMD's built-ins come with its compiler, and not with the device. An extra kernel tells the host
// that this compiler lacks one, as its older ones do.
static void define_built_in(text *out, const char *macro, const char *call) {
    if (strncmp(call, "__builtin", strlen("__builtin")) != 0) {
        text_printf(out, "#define %s %s\n", macro, call);
        return;
    }
    text_printf(out,
                "#ifndef __has_builtin\n#define __has_builtin(name) 0\n#endif\n"
                "#if __has_builtin(%.*s)\n#define %s %s\n"
                "#else\n#define %s 0\nkernel void clsweep_lacks_built_in(void) {}\n#endif\n",
                (int)strcspn(call, "("), call, macro, call, macro);
}

static void chains_source(const plan *planned, text *out) {
    const point *const p = &planned->p;
    const arithmetic *const kind = &ARITHMETICS[arithmetic_of(p)];
    text_printf(out, "#define %s\n#define LANE %s\n#define PAIRED %d\n#define PTX %d\n",
                kind->macro, kind->lane_type, kind->paired, uses_ptx(planned));
    text_printf(out, "#define AS_HALVES as_half%" PRId64 "\n", 2 * p->width);
    if (p->variant == INT8 && amd_dot_product(planned->device)) {
        define_built_in(out, "AMD_DOT_PRODUCT", amd_dot_product(planned->device));
    }
    unroll_kernel(out, compute_cl, planned, false, MOST_CHAINS);
}

static void built_in_source(const plan *planned, const matrix_instruction *with, text *out) {
    plan of_tiles = *planned;
    of_tiles.p.width = with->tile_words;
    text_printf(out, "#define TILE %s%" PRId64 "\n#define PREFACE %s\n",
                with->format == BYTES ? "int" : "float", with->tile_words,
                with->preface ? with->preface : "");
    define_built_in(out, "MULTIPLY_ADD(tile)", with->built_in);
    unroll_kernel(out, compute_matrix_cl, &of_tiles, false, MOST_TILES);
}

static void ptx_source(const plan *planned, const matrix_instruction *with, text *out) {
    const int64_t tiles = planned->p.unroll;
    text_printf(out, "#define MMA \"%s.%s\"\n", with->mma, with->format == BYTES ? "s32" : "f32");
    if (uses_wgmma(planned, tiles)) {
        // Operand 0 is the loop's. Then come the tiles' words, a's four, and b's descriptor.
        text_printf(out, "#define HOPPER_ONLY \"%s\"\n#define WGMMA \"m64n%" PRId64 "%s {",
                    HOPPER_ONLY, 8 * tiles, with->wgmma);
        for (int64_t i = 1; i <= 4 * tiles + 5; i++) {
            text_printf(out, "%%%" PRId64 "%s", i,
                        i == 4 * tiles       ? "}, {"
                        : i == 4 * tiles + 4 ? "}, "
                                             : ", ");
        }
        text_printf(out, "%s\"\n", with->wgmma_flags);
    }
    text_printf(out, "#define ROUND_STEPS %d\n", ROUND_STEPS);
    unroll_kernel(out, compute_matrix_ptx_cl, planned, false, MOST_TILES);
}

static void source(const plan *planned, text *out) {
    text_printf(out, "#define LOOP_STEPS %" PRId64 "\n", loop_steps(planned));
    if (!is_matrix(&planned->p)) {
        chains_source(planned, out);
        return;
    }
    const matrix_instruction *const with = instruction_of(planned);
    (with->built_in ? built_in_source : ptx_source)(planned, with, out);
}

static void setup_kernel(trial *t, int64_t input_bytes, pattern input, pattern digests) {
    trial_build(t, "clsweep_compute");
    if (t->p->variant >= INT8 &&
        kernel_beside(&t->cl, &t->kernel, "clsweep_lacks_built_in", t->kernel.shape).handle) {
        scope_fail(&t->cl, FAILURE_UNSUPPORTED,
                   "the device's compiler has no built-in for the instruction");
    }
    trial_add_buffer(t, trial_input(t, MEMORY_DEVICE, input_bytes, input));
    trial_add_buffer(t, trial_output(t, MEMORY_DEVICE, 4 * t->p->global, digests));
    trial_add_uint(t, t->p->at[STEPS]);
}

static void setup_chains(trial *t, void *state) {
    compute_state *const s = state;
    const point *const p = t->p;
    const arithmetic_id id = arithmetic_of(p);
    chain_digests(id, p->width, p->unroll, p->at[STEPS], s->digests);
    setup_kernel(t, chain_starts_bytes(id, p->width), chain_starts(id),
                 pattern_digests(s->digests, CHAIN_STARTS));
    trial_add_uint(t, CHAIN_STARTS - 1);
    for (size_t i = 0; i < COUNT_OF(ARITHMETICS->constants); i++) {
        trial_add_value(t, &ARITHMETICS[id].constants[i], ARITHMETICS[id].lane_bytes);
    }
}

static void setup_matrix(trial *t, void *state) {
    compute_state *const s = state;
    const matrix_instruction *const with = instruction_of(t->planned);
    matrix_digests(with, t->p->unroll, t->p->at[STEPS], s->digests);
    setup_kernel(t, MATRIX_OPERANDS_BYTES, matrix_operands(with),
                 pattern_digests(s->digests, WARP));
    if (!with->built_in) {
        trial_add_uint(t, 0);
    }
}

static const axis OWN_AXES[] = {
    {"steps", NULL, "Steps in each chain of compute. Default: enough for a few milliseconds.",
     "whole numbers from 1 to 65536", 1, MOST_STEPS},
    {"form", NULL,
     "Of compute's fp32. scale: x = x * a + c. accumulate: x += y * a, which AMD's RDNA3 issues "
     "two at a time.",
     .words = "scale accumulate"},
    {0},
};

#define TILE_AXES (HAS(AXIS_GLOBAL) | HAS(AXIS_LOCAL) | HAS(AXIS_UNROLL) | HAS(STEPS))
#define TILES TILE_AXES, setup_matrix, trial_launch
#define CHAINS HAS(AXIS_WIDTH) | TILE_AXES, setup_chains, trial_launch

static const variant VARIANTS[] = {
    [FP32] = {"fp32", HAS(FORM) | CHAINS, .unit = UNIT_GFLOP_PER_S},
    [FP64] = {"fp64", CHAINS, .unit = UNIT_GFLOP_PER_S},
    [FP16] = {"fp16", CHAINS, .unit = UNIT_GFLOP_PER_S},
    [INT32] = {"int32", CHAINS, .unit = UNIT_GOP_PER_S},
    [INT8] = {"int8", CHAINS, .unit = UNIT_GOP_PER_S},
    [MATRIX + HALVES] = {"matrix", TILES, .unit = UNIT_GFLOP_PER_S},
    [MATRIX + BFLOATS] = {"matrix-bf16", TILES, .unit = UNIT_GFLOP_PER_S},
    [MATRIX + TF32S] = {"matrix-tf32", TILES, .unit = UNIT_GFLOP_PER_S},
    [MATRIX + BYTES] = {"matrix-int8", TILES, .unit = UNIT_GOP_PER_S},
    [MATRIX + FP8S] = {"matrix-fp8", TILES, .unit = UNIT_GFLOP_PER_S},
    {0},
};

#define ARITHMETIC_NAMES "fp32 fp64 fp16 int32 int8"
#define MATRIX_NAMES "matrix matrix-bf16 matrix-tf32 matrix-int8 matrix-fp8"

static const grid DEFAULTS[] = {
    {GPU_ONLY, "fp32 fp64 int8", {.width = "1", .unroll = "4", .local = "256"}},
    // AMD's compiler pairs all instructions of this form in vectors of two, and half of them else.
    {GPU_ONLY | AS_IT_IS_ONLY,
     "fp32",
     {.width = "2", .unroll = "4", .local = "256", .own = {[FORM - AXIS_OWN] = "accumulate"}}},
    // NVIDIA's compiler takes seconds over chains of single ints, too long for the quick suite.
    {GPU_ONLY, "int32", {.width = "4", .unroll = "2", .local = "256"}},
    {GPU_ONLY | FULL_ONLY, "int32", {.width = "1", .unroll = "4", .local = "256"}},
    {GPU_ONLY, "fp16", {.width = "1", .unroll = "8", .local = "256"}},
    {GPU_ONLY | FULL_ONLY, ARITHMETIC_NAMES, {.width = "1", .unroll = "8", .local = "128,1024"}},
    {GPU_ONLY | FULL_ONLY, ARITHMETIC_NAMES, {.width = "4", .unroll = "2", .local = "256"}},
    // These come last, since a card's clock swings for a while after it has been at its power
    // limit.
    {GPU_ONLY, MATRIX_NAMES, {.local = "256"}},
    {GPU_ONLY | FULL_ONLY, MATRIX_NAMES, {.local = "128"}},
    {GPU_ONLY | FULL_ONLY, "matrix", {.unroll = "8", .local = "128,1024"}},
    {GPU_ONLY | FULL_ONLY, "matrix", {.unroll = "2", .local = "256"}},
    {CPU_ONLY, "fp32", {.width = "16", .unroll = "12", .local = "16"}},
    {CPU_ONLY, "fp64", {.width = "8", .unroll = "12", .local = "16"}},
    {CPU_ONLY, "fp16", {.width = "8", .unroll = "8", .local = "16"}},
    {CPU_ONLY, "int32", {.width = "16", .unroll = "8", .local = "16"}},
    // Half the width suits 256-bit vectors, and 1 a runtime that makes vectors of work-items.
    {CPU_ONLY | FULL_ONLY, "fp32", {.width = "1,8", .unroll = "12", .local = "16"}},
    {CPU_ONLY | FULL_ONLY, "fp64", {.width = "1,4", .unroll = "12", .local = "16"}},
    {CPU_ONLY | FULL_ONLY, "fp16 int32", {.width = "1,8", .unroll = "8", .local = "16"}},
    {CPU_ONLY, "int8 " MATRIX_NAMES, {.width = "1", .unroll = "8", .local = "16"}},
};

const benchmark compute_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples =
        (const char *const[]){"clsweep-compute -d gpu", "The arithmetic rate of each type.",
                              "clsweep-compute --variant fp32 --width 1..16 --unroll 1..8",
                              "How much independent work it takes to reach the peak.", NULL},
    .description =
        "A work-item keeps --unroll independent chains, each a vector of --width lanes. A "
        "lane is one float, double or int, two halves, or four bytes. A multiply-add counts as two "
        "operations.",
    .axes = OWN_AXES,
    .variants = VARIANTS,
    GRIDS(DEFAULTS),
    .state_bytes = sizeof(compute_state),
    .plan = plan_point,
    .source = source,
};
