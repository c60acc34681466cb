// The rate of 32-bit atomic adds: to many addresses, to one, and in local memory.
#include "measure/trial.h"
#include "sweep/workload.h"

extern const char atomic_cl[];

enum { SPREAD, CONTENDED, LOCAL };

// It is odd, so a counter passes through 2^32 totals before one comes again.
#define ADDEND 0x9e3779b1U

static int64_t counter_bytes(const point *p) {
    return 4 * p->width * (p->variant == CONTENDED ? 1 : p->global);
}

static int64_t adds_to_each(const point *p) {
    return p->unroll * (p->variant == CONTENDED ? p->global : 1);
}

static int64_t local_bytes(const plan *planned) {
    return 4 * planned->p.width * plan_largest_group(planned);
}

static void plan_point(plan *out) {
    static const effort ADDS[] = {
        [SPREAD] = {512, 1024, 4}, [CONTENDED] = {32, 256, 4}, [LOCAL] = {4096, 1024, 4}};
    point *const p = &out->p;
    if (!plan_width(out)) {
        return;
    }
    const int64_t items =
        effort_on(out->device, (effort){4096, 256, 8}) * out->device->compute_units;
    plan_repeats(out, effort_on(out->device, ADDS[p->variant]) / p->width, items, 1);
    plan_items(out, items);
    if (out->skip.length > 0) {
        return;
    }
    if (p->variant == LOCAL) {
        plan_local_memory(out, local_bytes(out));
    } else if (adds_to_each(p) > UINT32_MAX) {
        plan_skip(out, "global size x unroll is more adds than a 32-bit counter can tell");
    }
    plan_buffer(out, MEMORY_DEVICE, counter_bytes(p));
    out->operations = p->global * p->unroll * p->width;
}

static void source(const plan *planned, text *out) {
    text_printf(out, "#define CONTENDED %d\n#define IN_LOCAL_MEMORY %d\n",
                planned->p.variant == CONTENDED, planned->p.variant == LOCAL);
    unroll_kernel(out, atomic_cl, planned, false, MOST_LOADING_STEPS);
}

static void setup(trial *t, void *state) {
    (void)state;
    const uint32_t total = ADDEND * (uint32_t)adds_to_each(t->p);
    trial_build(t, "clsweep_atomic");
    trial_add_buffer(t, trial_output(t, MEMORY_DEVICE, counter_bytes(t->p),
                                     pattern_repeating(&total, sizeof total)));
    trial_add_uint(t, ADDEND);
    if (t->p->variant == LOCAL) {
        trial_add_value(t, NULL, (size_t)local_bytes(t->planned));
    }
}

static void clear_counters(trial *t, void *state) {
    (void)state;
    const pattern zero = pattern_repeating(&(uint8_t){0}, 1);
    contents_store(&t->cl, t->outputs.items->range, &zero, BY_TRANSFER);
}

#define STEPS                                                                                      \
    HAS(AXIS_GLOBAL) | HAS(AXIS_LOCAL) | HAS(AXIS_UNROLL) | HAS(AXIS_WIDTH), setup, trial_launch

static const variant VARIANTS[] = {
    [SPREAD] = {"spread", STEPS, clear_counters, .unit = UNIT_GOP_PER_S},
    [CONTENDED] = {"contended", STEPS, clear_counters, .unit = UNIT_GOP_PER_S},
    [LOCAL] = {"local", STEPS, .unit = UNIT_GOP_PER_S},
    {0},
};

static const grid DEFAULTS[] = {
    {GPU_ONLY | FULL_ONLY, NULL, {.local = "64,256,1024"}},
    {GPU_ONLY | QUICK_ONLY, "spread", {.local = "256,1024"}},
    {CPU_ONLY | FULL_ONLY, NULL, {.local = "32"}},
    {CPU_ONLY | QUICK_ONLY, "spread", {.local = "32"}},
};

const benchmark atomic_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples =
        (const char *const[]){
            "clsweep-atomic -d gpu", "The rate of atomic adds, with and without contention.",
            "clsweep-atomic --variant spread --width 1..16",
            "Neighbouring work-items on counters further and further apart.", NULL},
    .description = "A work-item adds --unroll times to each of --width neighbouring counters. They "
                   "are its own in "
                   "spread and local, and everyone's in contended.",
    .variants = VARIANTS,
    .usual = {.width = "1"},
    GRIDS(DEFAULTS),
    .plan = plan_point,
    .source = source,
};
