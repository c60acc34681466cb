// Memory bandwidth of kernels that read: a sum, a copy and a triad, on data that cannot compress.
#include <inttypes.h>
#include <string.h>

#include "measure/trial.h"

extern const char stream_read_cl[], stream_copy_cl[], stream_triad_cl[];

enum { READ, COPY, TRIAD };
enum { FIRST_SEED = 1, SECOND_SEED = 0x40000001 };

VECTORISED static uint32_t sum_floats_bits(uint32_t seed, int64_t count) {
    uint32_t sum = 0;
    for (int64_t i = 0; i < count; i++) {
        sum += (float_bits){.value = random_float(seed++, 0)}.bits;
    }
    return sum;
}

// What each work-item of `read` adds up, taking the input's bits as integers.
VECTORISED static void generate_sums(const pattern *self, uint64_t first, size_t count,
                                     uint32_t *out) {
    const point *const p = self->context;
    const uint32_t width = (uint32_t)p->width;
    if (p->layout == LAYOUT_BLOCKED) {
        for (size_t i = 0; i < count; i++) {
            const uint32_t start = (uint32_t)((first + i) * (uint64_t)p->unroll) * width;
            out[i] = sum_floats_bits(FIRST_SEED + start, p->unroll * p->width);
        }
        return;
    }
    memset(out, 0, count * sizeof *out);
    for (uint64_t step = 0; step < (uint64_t)p->unroll; step++) {
        const uint32_t start = FIRST_SEED + (uint32_t)(first + step * (uint64_t)p->global) * width;
        for (uint32_t lane = 0; lane < width; lane++) {
            for (uint32_t i = 0; i < (uint32_t)count; i++) {
                out[i] +=
                    (float_bits){.value = random_float(start + lane, (uint32_t)(i * width))}.bits;
            }
        }
    }
}

VECTORISED static void generate_triad(const pattern *self, uint64_t first, size_t count,
                                      uint32_t *out) {
    (void)self;
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        const float b = random_float(FIRST_SEED + (uint32_t)first, i);
        const float c = random_float(SECOND_SEED + (uint32_t)first, i);
        out[i] = (float_bits){.value = b + 2 * c}.bits;
    }
}

static const char *spell_input(uint32_t seed, spelling *out) {
    const pattern floats = pattern_floats(seed);
    return floats.spell(&floats, out);
}

static const char *spell_sums(const pattern *self, spelling *out) {
    const point *const p = self->context;
    const bool blocked = p->layout == LAYOUT_BLOCKED;
    return spell_function(out, "sums",
                          "cl_uint sum = 0;\n"
                          "for (size_t step = 0; step < %" PRId64 "; step++)\n"
                          "    for (size_t lane = 0; lane < %" PRId64 "; lane++) "
                          "sum += %s((%s * %" PRId64 " + %s) * %" PRId64 " + lane);\n"
                          "return sum;",
                          p->unroll, p->width, spell_input(FIRST_SEED, out), blocked ? "i" : "step",
                          blocked ? p->unroll : p->global, blocked ? "step" : "i", p->width);
}

static const char *spell_triad(const pattern *self, spelling *out) {
    (void)self;
    const char *const b = spell_input(FIRST_SEED, out);
    return spell_function(out, "triad", "return as_word(as_float(%s(i)) + 2 * as_float(%s(i)));", b,
                          spell_input(SECOND_SEED, out));
}

static void plan_point(plan *out) {
    point *const p = &out->p;
    p->data = DATA_RANDOM;
    plan_device_side_only(out);
    plan_shape(out, p->variant == READ ? 1 : p->variant == COPY ? 2 : 3, false);
    plan_room_to_grow(out, p->variant == READ ? 4 * GIB : GIB);
    out->notes |= unroll_loops(p, MOST_LOADING_STEPS) ? NOTE_LOOPED : 0;
    if (p->variant == TRIAD) {
        plan_exact_floats(out);
    } else if (p->variant == READ && out->skip.length == 0) {
        plan_buffer(out, MEMORY_DEVICE, 4 * p->global);
        out->bytes_moved += 4 * p->global;
    }
}

static void source(const plan *planned, text *out) {
    const point *const p = &planned->p;
    const char *const kernels[] = {stream_read_cl, stream_copy_cl, stream_triad_cl};
    unroll_kernel(out, kernels[p->variant], planned, p->layout == LAYOUT_INTERLEAVED,
                  MOST_LOADING_STEPS);
}

static void setup(trial *t, void *state) {
    (void)state;
    const point *const p = t->p;
    const pattern first = pattern_floats(FIRST_SEED);
    trial_build(t, "clsweep_stream");
    trial_add_buffer(t, trial_input(t, p->memory, p->size, first));
    if (p->variant == READ) {
        const pattern sums = {generate_sums, .context = p, .spell = spell_sums};
        trial_add_buffer(t, trial_output(t, MEMORY_DEVICE, 4 * p->global, sums));
    } else if (p->variant == COPY) {
        trial_add_buffer(t, trial_output(t, p->memory, p->size, first));
    } else {
        trial_add_buffer(t, trial_input(t, p->memory, p->size, pattern_floats(SECOND_SEED)));
        trial_add_buffer(t, trial_output(t, p->memory, p->size,
                                         (pattern){generate_triad, .spell = spell_triad}));
    }
}

#define AXES_USED (SHAPE_AXES | HAS(AXIS_LAYOUT) | HAS(AXIS_MEMORY))

static const variant VARIANTS[] = {
    [READ] = {"read", AXES_USED, setup, trial_launch},
    [COPY] = {"copy", AXES_USED | HAS(AXIS_STORE), setup, trial_launch},
    [TRIAD] = {"triad", AXES_USED | HAS(AXIS_STORE), setup, trial_launch},
    {0},
};

static const grid DEFAULTS[] = {
    {GPU_ONLY | FULL_ONLY, "read", {.width = "4", .unroll = "4..64*4", .local = "auto,128..1024"}},
    // The launch is still 2% of a read of 1 GiB.
    {GPU_ONLY | FULL_ONLY,
     "read",
     {.size = "2G,4G", .width = "4", .unroll = "128,256", .local = "256,1024"}},
    {GPU_ONLY | FULL_ONLY,
     "copy triad",
     {.width = "1,4", .unroll = "1,4", .local = "auto,128..1024"}},
    {GPU_ONLY | QUICK_ONLY, "read", {.width = "4", .unroll = "256", .local = "256"}},
    {GPU_ONLY | QUICK_ONLY, "copy triad", {.width = "4", .unroll = "1"}},
    {CPU_ONLY | FULL_ONLY,
     "read",
     {.layout = "all", .width = "16", .unroll = "4,8,16,64", .local = "auto,256"}},
    {CPU_ONLY | FULL_ONLY,
     "copy triad",
     {.layout = "all", .width = "16", .unroll = "4", .local = "auto,256"}},
    {CPU_ONLY | QUICK_ONLY, "read", {.width = "16", .unroll = "8"}},
    {CPU_ONLY | QUICK_ONLY, "copy triad", {.width = "16", .unroll = "4"}},
    {CPU_ONLY | AS_IT_IS_ONLY,
     "copy triad",
     {.layout = "blocked", .store = "non-temporal", .width = "16", .unroll = "4", .local = "auto"}},
};

const benchmark stream_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples =
        (const char *const[]){
            "clsweep-stream -d gpu", "The memory's bandwidth, and the shapes that reach it.",
            "clsweep-stream --variant read --size 64K..1G --width 4 --unroll 16 --local 256",
            "Read bandwidth over size, which shows the caches.", NULL},
    .description =
        "read sums a buffer, copy is a[i] = b[i], and triad is a[i] = b[i] + 2 * c[i]. "
        "bytes = global x unroll x width x 4, so any two of --size, --global and --unroll "
        "fix the third.",
    .variants = VARIANTS,
    .usual = {.size = "large", .memory = "device", .layout = "interleaved", .local = "auto"},
    GRIDS(DEFAULTS),
    .any_two_fix_the_third = true,
    .plan = plan_point,
    .source = source,
};
