// The bandwidth of local memory, by the width of an access and the stride between work-items.
#include <inttypes.h>

#include "measure/trial.h"
#include "sweep/workload.h"

extern const char localmem_cl[];

enum { READ, WRITE };
enum { STRIDE = AXIS_OWN, MOST_STRIDE = 1024 };
enum { LOOP_LENGTH = 16, GAP = 2, ADVANCE = 33, BANKS = 32 };

// In vectors. It has a place for every member of a group, and those that reach the banks together
// do not come round to its start.
static int64_t window_of(const plan *planned) {
    return power_of_two_from(MAX(plan_largest_group(planned), BANKS * planned->p.at[STRIDE]));
}

static int64_t local_bytes(const plan *planned) {
    const int64_t window = window_of(planned);
    return 4 * planned->p.width *
           (planned->p.variant == READ ? window + (int64_t)LOOP_LENGTH * GAP : 2 * window);
}

static void plan_point(plan *out) {
    point *const p = &out->p;
    if (!plan_width(out)) {
        return;
    }
    const int64_t items =
        effort_on(out->device, (effort){4096, 256, 8}) * out->device->compute_units;
    plan_repeats(out, effort_on(out->device, (effort){16384 / p->width, 16384, 32}), items,
                 LOOP_LENGTH);
    plan_items(out, items);
    if (out->skip.length == 0) {
        plan_local_memory(out, local_bytes(out));
        plan_buffer(out, MEMORY_DEVICE, 4 * p->global);
        out->bytes_moved = p->global * p->unroll * p->width * 4;
    }
}

static void source(const plan *planned, text *out) {
    text_printf(out, "#define READS %d\n#define GAP %d\n", planned->p.variant == READ, GAP);
    unroll_kernel(out, localmem_cl, planned, false, MOST_LOADING_STEPS);
}

static uint32_t *new_words(trial *t, int64_t count) {
    return scope_own(&t->cl, release_allocation, allocate((size_t)count, sizeof(uint32_t)));
}

static void setup_kernel(trial *t, pattern digests) {
    trial_build(t, "clsweep_localmem");
    trial_add_buffer(t, trial_output(t, MEMORY_DEVICE, 4 * t->p->global, digests));
    trial_add_value(t, NULL, (size_t)local_bytes(t->planned));
    trial_add_uint(t, window_of(t->planned) - 1);
    trial_add_uint(t, t->p->at[STRIDE]);
    trial_add_uint(t, ADVANCE);
}

// The digests as they come about, since a window may be too long to list. `cycle` has the width,
// the unroll and the stride.
static const char *spell_read(const pattern *self, spelling *out) {
    const uint32_t *const shape = self->cycle;
    return spell_function(
        out, "digests",
        "enum { WINDOW = %" PRIu32 ", LANES = %" PRIu32 " };\n"
        "static cl_uint sums[WINDOW]; // they repeat from one window to the next\n"
        "for (size_t load = 0, todo = sums[i %% WINDOW] ? 0 : %" PRIu32 "; load < todo; load++) {\n"
        "    const size_t at = (i * %" PRIu32 " + load / %d * %d) %% WINDOW + load %% %d * %d;\n"
        "    for (size_t lane = 0; lane < LANES; lane++) "
        "sums[i %% WINDOW] += random_word(0, at * LANES + lane);\n"
        "}\n"
        "return (cl_uint)i + sums[i %% WINDOW];",
        self->seed, shape[0], shape[1], shape[2], LOOP_LENGTH, ADVANCE, LOOP_LENGTH, GAP);
}

static void setup_read(trial *t, void *state) {
    (void)state;
    const point *const p = t->p;
    const int64_t window = window_of(t->planned);
    uint32_t *const loop_sums = new_words(t, window);
    uint32_t *const digests = new_words(t, window);
    for (int64_t at = 0; at < window; at++) {
        for (int64_t word = 0; word < LOOP_LENGTH * p->width; word++) {
            loop_sums[at] += random_word(
                0, (uint64_t)((at + word / p->width * GAP) * p->width + word % p->width));
        }
    }
    for (int64_t item = 0; item < window; item++) {
        for (int64_t loop = 0; loop < p->unroll / LOOP_LENGTH; loop++) {
            digests[item] += loop_sums[(item * p->at[STRIDE] + loop * ADVANCE) & (window - 1)];
        }
    }
    const pattern listed = pattern_digests(digests, (uint32_t)window);
    setup_kernel(t, (pattern){listed.generate,
                              listed.seed,
                              listed.context,
                              {(uint32_t)p->width, (uint32_t)p->unroll, (uint32_t)p->at[STRIDE]},
                              spell_read});
}

static void setup_write(trial *t, void *state) {
    (void)state;
    const int64_t width = t->p->width;
    uint32_t *const digest = new_words(t, 1);
    // Two vectors of 0, 1, 2 ..., which advanced at every second store.
    *digest = (uint32_t)(width * (width - 1) + width * t->p->unroll * ADVANCE);
    setup_kernel(t, pattern_digests(digest, 1));
}

static const axis OWN_AXES[] = {
    {"stride", NULL, "Vectors from one work-item's place in local memory to the next one's.",
     "whole numbers from 1 to 1024", 1, MOST_STRIDE},
    {0},
};

#define AXES_USED                                                                                  \
    (HAS(AXIS_GLOBAL) | HAS(AXIS_LOCAL) | HAS(AXIS_UNROLL) | HAS(AXIS_WIDTH) | HAS(STRIDE))

static const variant VARIANTS[] = {
    [READ] = {"read", AXES_USED, setup_read, trial_launch},
    [WRITE] = {"write", AXES_USED, setup_write, trial_launch},
    {0},
};

static const grid DEFAULTS[] = {
    {GPU_ONLY | FULL_ONLY, NULL, {.width = "1,4", .local = "256"}},
    {GPU_ONLY | FULL_ONLY, "read", {.width = "1", .local = "256", .own = {"2..32,33"}}},
    {GPU_ONLY | QUICK_ONLY, "read", {.width = "4", .local = "256"}},
    {CPU_ONLY | FULL_ONLY, NULL, {.width = "4,16", .local = "16"}},
    {CPU_ONLY | QUICK_ONLY, "read", {.width = "16", .local = "16"}},
};

const benchmark localmem_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples = (const char *const[]){"clsweep-localmem -d gpu", "The bandwidth of local memory.",
                                      "clsweep-localmem --variant read --width 1 --stride 1..33+1",
                                      "What bank conflicts cost.", NULL},
    .description = "A work-item reads or writes --unroll vectors, a multiple of 16, in its group's "
                   "local memory.",
    .axes = OWN_AXES,
    .variants = VARIANTS,
    .usual = {.own = {"1"}},
    GRIDS(DEFAULTS),
    .plan = plan_point,
    .source = source,
};
