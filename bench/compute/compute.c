// Arithmetic throughput: chains of multiply-adds that touch no memory.
#include <inttypes.h>

#include "compute/chains.h"
#include "compute/matrix.h"
#include "measure/trial.h"
#include "sweep/workload.h"

extern const char compute_cl[], compute_matrix_cl[];

enum { MATRIX = ARITHMETIC_COUNT }; // the other variants are the arithmetics
enum { STEPS = AXIS_OWN, MOST_CHAINS = 32 };

// The first of NVIDIA's compute capabilities to have each variant's PTX instruction.
static const int64_t PTX_SINCE[] = {[FP16] = 53, [INT8] = 61, [MATRIX] = 80};

typedef struct {
    uint32_t digests[CHAIN_STARTS];
} compute_state;

static bool uses_ptx(const plan *planned) {
    const int64_t since = PTX_SINCE[planned->p.variant];
    return since > 0 && planned->device->compute_capability >= since;
}

// The instructions of one step in one work-item. A processor's instruction is a whole vector.
static int64_t step_instructions(const plan *planned) {
    const point *const p = &planned->p;
    return p->variant == MATRIX
               ? p->unroll
               : 2 * p->unroll * (device_is_processor(planned->device) ? 1 : p->width);
}

// A GPU counts and branches in the slots that would do arithmetic, so its loop must be long.
static int64_t loop_steps(const plan *planned) {
    const int64_t instructions =
        effort_on(planned->device, (effort){planned->p.variant == MATRIX ? 64 : 1024, 96, 1});
    return MAX(1, instructions / step_instructions(planned));
}

static void plan_features(plan *out) {
    const point *const p = &out->p;
    const uint32_t traits = out->device->traits;
    if (p->variant == FP64 && !(traits & TRAIT_FP64)) {
        plan_skip(out, "the device has no double precision (cl_khr_fp64)");
    } else if (p->variant == FP16 && !uses_ptx(out) && !(traits & TRAIT_FP16)) {
        plan_skip(out, "the device has no half precision (cl_khr_fp16)");
    } else if (p->variant == FP16 && !uses_ptx(out) && p->width == 16) {
        plan_skip(out, "width 16 is 32 halves, and OpenCL has no vector of so many");
    } else if (p->variant == INT8 && !uses_ptx(out) && !(traits & TRAIT_INTEGER_DOT)) {
        plan_skip(out, "the device has no 8-bit dot product (cl_khr_integer_dot_product)");
    } else if (p->variant == MATRIX && !uses_ptx(out)) {
        plan_skip(out, "the device has no matrix instruction that clsweep knows (NVIDIA's, from "
                       "compute capability 8.0)");
    } else if (p->variant == MATRIX && (p->local == 0 || p->local % WARP != 0)) {
        // The instruction is undefined in a warp that is not whole.
        plan_skip(out, "the matrix instruction needs a local size that divides by %d", WARP);
    } else if (p->variant == FP32 || p->variant == FP16) {
        plan_exact_floats(out);
    } else if (p->variant == INT8 && !uses_ptx(out) &&
               compare_naturally(out->device->opencl, "OpenCL 3") > 0) {
        // Compilers declare the dot product only in the newer language, which is not their default.
        out->build_options = USUAL_BUILD_OPTIONS " -cl-std=CL3.0";
    }
}

static void plan_point(plan *out) {
    point *const p = &out->p;
    const bool matrix = p->variant == MATRIX;
    plan_features(out);
    if (p->unroll > MOST_CHAINS) {
        plan_skip(out, "unroll %" PRId64 " is above the limit of %d chains", p->unroll,
                  MOST_CHAINS);
    }
    if ((!matrix && !plan_width(out)) || out->skip.length > 0) {
        return;
    }
    const int64_t unit_items = effort_on(out->device, (effort){8192, 256, 8});
    const int64_t items = unit_items * out->device->compute_units;
    const int64_t most_steps = p->variant == FP16 ? MOST_FP16_STEPS : MOST_STEPS;
    if (p->at[STEPS] > most_steps) {
        plan_skip(out, "half precision can count at most %" PRId64 " steps", most_steps);
    } else if (p->at[STEPS] == ABSENT) {
        const effort unit_instructions = {matrix ? 1 << 26 : 1 << 29, 1 << 24, 256};
        const int64_t steps =
            effort_on(out->device, unit_instructions) / unit_items / step_instructions(out);
        p->at[STEPS] = MIN(plan_share(out, steps, items, loop_steps(out)), most_steps);
    }
    plan_items(out, items);
    plan_buffer(out, MEMORY_DEVICE, 4 * p->global);
    const int64_t step_operations =
        matrix ? MATRIX_ITEM_OPERATIONS : 2 * p->width * ARITHMETICS[p->variant].lane_operations;
    out->operations = saturating_product(p->global, p->unroll * p->at[STEPS] * step_operations);
}

static void source(const plan *planned, text *out) {
    const point *const p = &planned->p;
    text_printf(out, "#define LOOP_STEPS %" PRId64 "\n", loop_steps(planned));
    if (p->variant == MATRIX) {
        unroll_kernel(out, compute_matrix_cl, planned, false, MOST_CHAINS);
        return;
    }
    const arithmetic *const kind = &ARITHMETICS[p->variant];
    text_printf(out, "#define %s\n#define LANE %s\n#define PAIRED %d\n#define PTX %d\n",
                kind->macro, kind->lane_type, kind->paired, uses_ptx(planned));
    text_printf(out, "#define AS_HALVES as_half%" PRId64 "\n", 2 * p->width);
    unroll_kernel(out, compute_cl, planned, false, MOST_CHAINS);
}

static void setup_kernel(trial *t, int64_t input_bytes, pattern input, pattern digests) {
    trial_build(t, "clsweep_compute");
    trial_add_buffer(t, trial_input(t, MEMORY_DEVICE, input_bytes, input));
    trial_add_buffer(t, trial_output(t, MEMORY_DEVICE, 4 * t->p->global, digests));
    trial_add_uint(t, t->p->at[STEPS]);
}

static void setup_chains(trial *t, void *state) {
    compute_state *const s = state;
    const point *const p = t->p;
    const arithmetic_id id = (arithmetic_id)p->variant;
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
    matrix_digests(t->p->unroll, t->p->at[STEPS], s->digests);
    setup_kernel(t, MATRIX_SHARES_BYTES, matrix_shares(), pattern_digests(s->digests, WARP));
}

static const axis OWN_AXES[] = {
    {"steps", NULL, "Steps in each chain of compute. Default: enough for a few milliseconds.",
     "whole numbers from 1 to 65536", 1, MOST_STEPS},
    {0},
};

#define TILE_AXES (HAS(AXIS_GLOBAL) | HAS(AXIS_LOCAL) | HAS(AXIS_UNROLL) | HAS(STEPS))
#define CHAINS TILE_AXES | HAS(AXIS_WIDTH), setup_chains, trial_launch

static const variant VARIANTS[] = {
    [FP32] = {"fp32", CHAINS, .unit = UNIT_GFLOP_PER_S},
    [FP64] = {"fp64", CHAINS, .unit = UNIT_GFLOP_PER_S},
    [FP16] = {"fp16", CHAINS, .unit = UNIT_GFLOP_PER_S},
    [INT32] = {"int32", CHAINS, .unit = UNIT_GOP_PER_S},
    [INT8] = {"int8", CHAINS, .unit = UNIT_GOP_PER_S},
    [MATRIX] = {"matrix", TILE_AXES, setup_matrix, trial_launch, .unit = UNIT_GFLOP_PER_S},
    {0},
};

static const grid DEFAULTS[] = {
    {GPU_ONLY, "fp32 fp64 int8 matrix", {.width = "1", .unroll = "4", .local = "256"}},
    // NVIDIA's compiler takes seconds over chains of single ints, too long for the quick suite.
    {GPU_ONLY, "int32", {.width = "4", .unroll = "2", .local = "256"}},
    {GPU_ONLY | FULL_ONLY, "int32", {.width = "1", .unroll = "4", .local = "256"}},
    {GPU_ONLY, "fp16", {.width = "1", .unroll = "8", .local = "256"}},
    {GPU_ONLY | FULL_ONLY, NULL, {.width = "1", .unroll = "8", .local = "128,1024"}},
    {GPU_ONLY | FULL_ONLY, NULL, {.width = "4", .unroll = "2", .local = "256"}},
    {CPU_ONLY, "fp32", {.width = "16", .unroll = "12", .local = "16"}},
    {CPU_ONLY, "fp64", {.width = "8", .unroll = "12", .local = "16"}},
    {CPU_ONLY, "fp16", {.width = "8", .unroll = "8", .local = "16"}},
    {CPU_ONLY, "int32", {.width = "16", .unroll = "8", .local = "16"}},
    // Half the width suits 256-bit vectors, and 1 a runtime that makes vectors of work-items.
    {CPU_ONLY | FULL_ONLY, "fp32", {.width = "1,8", .unroll = "12", .local = "16"}},
    {CPU_ONLY | FULL_ONLY, "fp64", {.width = "1,4", .unroll = "12", .local = "16"}},
    {CPU_ONLY | FULL_ONLY, "fp16 int32", {.width = "1,8", .unroll = "8", .local = "16"}},
    {CPU_ONLY, "int8 matrix", {.width = "1", .unroll = "8", .local = "16"}},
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
