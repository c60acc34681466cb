// The bandwidth of rereading a working set, by its size.
#include <inttypes.h>

#include "measure/trial.h"
#include "sweep/workload.h"

extern const char cache_cl[];

enum { PARTS = 8 }; // of the working set, as in the kernel

// Word i of the set is i times this. It is as hard to compress as a hash, and a sum of words
// follows from the sum of their positions, so the host need not go through all that the device
// read.
#define WORD_FACTOR 0x9e3779b1U

static uint32_t side_by_side(const point *p) {
    return p->layout == LAYOUT_INTERLEAVED ? 256 : 1;
}

static int64_t part_vectors(const point *p) {
    return p->size / (p->width * 4 * PARTS);
}

VECTORISED static void generate_set(const pattern *self, uint64_t first, size_t count,
                                    uint32_t *out) {
    (void)self;
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        out[i] = ((uint32_t)first + i) * WORD_FACTOR;
    }
}

VECTORISED static void generate_pass_sums(const pattern *self, uint64_t first, size_t count,
                                          uint32_t *out) {
    const point *const p = self->context;
    const uint32_t width = (uint32_t)p->width;
    const uint32_t steps = (uint32_t)p->unroll / PARTS;
    const uint32_t part = (uint32_t)part_vectors(p);
    const uint32_t advance = side_by_side(p) % part;
    uint32_t at[PATTERN_BLOCK_WORDS];
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        const uint32_t item = (uint32_t)first + i;
        const uint32_t place = item % side_by_side(p);
        at[i] = ((item - place) * steps + place) % part;
        out[i] = 0;
    }
    for (uint32_t step = 0; step < steps; step++) {
        for (size_t i = 0; i < count; i++) {
            out[i] += at[i];
            at[i] += advance - (at[i] + advance < part ? 0 : part);
        }
    }
    // The positions of the words that a step reads at 0. At `at`, each is at x width further on.
    const uint32_t at_start =
        PARTS * (PARTS - 1) / 2 * part * width * width + PARTS * width * (width - 1) / 2;
    for (size_t i = 0; i < count; i++) {
        out[i] = (out[i] * PARTS * width * width + steps * at_start) * WORD_FACTOR;
    }
}

static const char *spell_set(const pattern *self, spelling *out) {
    (void)self;
    return spell_function(out, "working_set", "return (cl_uint)i * %#xU;", WORD_FACTOR);
}

static const char *spell_pass_sums(const pattern *self, spelling *out) {
    const point *const p = self->context;
    return spell_function(
        out, "sums",
        "const cl_uint steps = %" PRId64 ", part = %" PRId64 ", width = %" PRId64
        ", side_by_side = %" PRIu32 ";\n"
        "cl_uint place = i %% side_by_side, at = (((cl_uint)i - place) * steps + place) %% part, "
        "sum = 0;\n"
        "for (cl_uint step = 0; step < steps; step++, at = (at + side_by_side) %% part)\n"
        "    sum += (8 * at + 28 * part) * width * width + 4 * width * (width - 1); "
        "// the positions read\n"
        "return %s(sum);",
        p->unroll / PARTS, part_vectors(p), p->width, side_by_side(p), spell_set(self, out));
}

// Whole laps, so that a run does not start with what the last one has just read.
static int64_t usual_bytes(const plan *planned, bool small) {
    const device_info *const device = planned->device;
    const int64_t size = planned->p.size;
    if (device_is_processor(device) && size > device_cache_bytes(device)) {
        return size; // on different laps, one thread could find what another has just fetched
    }
    const effort unit_bytes = {small ? 128 * MIB : 16 * MIB,
                               size <= 32 * KIB ? 128 * MIB : 32 * MIB, 0};
    return MAX(1, effort_on(device, unit_bytes) * device->compute_units / size) * size;
}

// A run takes one lap at least. Where that would last too long, a default set gives way.
static void plan_laps(plan *out, int64_t usual_items, int64_t item_bytes) {
    point *const p = &out->p;
    const int64_t lap_items = (p->size + item_bytes - 1) / item_bytes;
    const bool gives_way = plan_may_resize(out);
    plan_items_from(out, usual_items, gives_way && out->fit.items > 0 ? 1 : lap_items);
    if (gives_way) {
        out->leeway.first = MAX(p->local, 1);
        out->leeway.usual = lap_items;
        p->size = MIN(p->size, power_of_two_from(p->global * item_bytes + 1) / 2);
    }
}

static void plan_point(plan *out) {
    point *const p = &out->p;
    if (!plan_width(out)) {
        return;
    }
    const int64_t vector_bytes = 4 * p->width;
    if (p->size % (PARTS * vector_bytes) != 0) {
        plan_skip(
            out, "%" PRId64 " bytes do not divide into %d parts of whole vectors of width %" PRId64,
            p->size, PARTS, p->width);
    } else if (p->size > 16 * GIB) {
        plan_skip(out, "the working set is above the limit of 16 GiB");
    }
    // On a GPU, groups that stay long fall into step, and share their loads through a cache that
    // the set does not fit. Short ones cannot, but starting them would bound the first level.
    const bool small = p->size <= 256 * KIB;
    const int64_t vectors = MIN(usual_bytes(out, small) / vector_bytes, INT64_C(1) << 34);
    const int64_t each = effort_on(out->device, (effort){small ? 1024 : 16, 2048, 16});
    plan_repeats(out, each, (vectors + each - 1) / each, PARTS);
    if (out->skip.length > 0) {
        return;
    }
    plan_laps(out, (vectors + p->unroll - 1) / p->unroll, p->unroll * vector_bytes);
    plan_buffer(out, MEMORY_DEVICE, p->size);
    plan_buffer(out, MEMORY_DEVICE, 4 * p->global);
    out->bytes_moved = saturating_product(p->global, p->unroll * vector_bytes);
    if (out->bytes_moved < p->size) {
        plan_skip(out, "global size x unroll x width x 4 is less than the working set");
    } else if (out->bytes_moved / (PARTS * vector_bytes) > UINT32_MAX) {
        plan_skip(out, "global size x unroll is above the limit of 2^35");
    }
}

static void source(const plan *planned, text *out) {
    text_printf(out, "#define SIDE_BY_SIDE %" PRIu32 "\n", side_by_side(&planned->p));
    unroll_kernel(out, cache_cl, planned, false, MOST_LOADING_STEPS);
}

static void setup(trial *t, void *state) {
    (void)state;
    const point *const p = t->p;
    trial_build(t, "clsweep_cache");
    trial_add_buffer(
        t, trial_input(t, MEMORY_DEVICE, p->size, (pattern){generate_set, .spell = spell_set}));
    trial_add_buffer(
        t, trial_output(t, MEMORY_DEVICE, 4 * p->global,
                        (pattern){generate_pass_sums, .context = p, .spell = spell_pass_sums}));
    trial_add_uint(t, part_vectors(p));
}

static const variant VARIANTS[] = {
    {"read", (SHAPE_AXES & ~HAS(AXIS_MAX_UNROLL)) | HAS(AXIS_LAYOUT), setup, trial_launch},
    {0},
};

#define GPU_SHAPE .layout = "interleaved", .width = "4", .local = "256"
#define CPU_SHAPE .layout = "blocked", .width = "16", .local = "8"

static const grid DEFAULTS[] = {
    {GPU_ONLY | FULL_ONLY, NULL, {.size = "4K..large", GPU_SHAPE}},
    {GPU_ONLY | QUICK_ONLY, NULL, {.size = "16K,4M", GPU_SHAPE}},
    {CPU_ONLY | FULL_ONLY, NULL, {.size = "4K..large", CPU_SHAPE}},
    {CPU_ONLY | QUICK_ONLY, NULL, {.size = "16K,256K,4M", CPU_SHAPE}},
};

const benchmark cache_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples = (const char *const[]){"clsweep-cache -d gpu",
                                      "The bandwidth of each cache level, and of memory.",
                                      "clsweep-cache --size 16K --width 1..16",
                                      "The first level, by the width of a load.", NULL},
    .description = "All compute units read the same working set of --size, over and over. A "
                   "work-item sums --unroll "
                   "vectors, a multiple of 8.",
    .variants = VARIANTS,
    GRIDS(DEFAULTS),
    .plan = plan_point,
    .source = source,
};
