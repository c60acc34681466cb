// A kernel whose work-groups may return ahead of a barrier: is it right, and what does it cost?
#include <inttypes.h>

#include "measure/trial.h"

extern const char barrier_cl[];

enum { ALL_RETURN, NONE_RETURN, SOME_GROUPS_RETURN, NO_BARRIER };
enum { SEED = 1, POISON = 0xa5 };

typedef struct {
    const point *p;
    buffer *group_sizes;
    uint32_t group_size; // as the kernel saw it, which with `auto` is known only afterwards
} barrier_state;

static bool returns(int64_t variant_index, uint64_t group) {
    return variant_index == ALL_RETURN || (variant_index == SOME_GROUPS_RETURN && group % 2 == 1);
}

static void generate_returns(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = returns(self->seed, first + i);
    }
}

static void generate_output(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    const barrier_state *const s = self->context;
    for (uint64_t item = first; item < first + count; item++) {
        const uint64_t group = item / s->group_size;
        const uint64_t mirrored = (group + 1) * s->group_size - 1 - item % s->group_size;
        *out++ = returns(s->p->variant, group)
                     ? POISON * 0x01010101U
                     : random_word(SEED, s->p->variant == NO_BARRIER ? item : mirrored);
    }
}

static void generate_group_sizes(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    (void)first;
    for (size_t i = 0; i < count; i++) {
        out[i] = ((const barrier_state *)self->context)->group_size;
    }
}

static const char *spell_returns(const pattern *self, spelling *out) {
    return spell_function(out, "returns", "return %s;",
                          self->seed == SOME_GROUPS_RETURN ? "i % 2"
                          : self->seed == ALL_RETURN       ? "1"
                                                           : "0");
}

static pattern who_returns(const point *p) {
    return (pattern){generate_returns, (uint32_t)p->variant, .spell = spell_returns};
}

static const char *spell_group_sizes(const pattern *self, spelling *out) {
    const point *const p = ((const barrier_state *)self->context)->p;
    return spell_function(out, "group_size",
                          p->local > 0 ? "return %" PRId64 ";"
                                       : "return learned > 0 && %" PRId64
                                         " %% learned == 0 ? learned : 1;",
                          p->local > 0 ? p->local : p->global);
}

static const char *spell_output(const pattern *self, spelling *out) {
    const point *const p = ((const barrier_state *)self->context)->p;
    const pattern returning = who_returns(p);
    const char *const size = spell_group_sizes(self, out);
    return spell_function(out, "outcome",
                          "const size_t size = %s(i), group = i / size;\n"
                          "return %s(group) ? %#x : random_word(%d, %s);",
                          size, spell_returns(&returning, out), POISON * 0x01010101U, SEED,
                          p->variant == NO_BARRIER ? "i" : "(group + 1) * size - 1 - i % size");
}

static void plan_point(plan *out) {
    point *const p = &out->p;
    p->size = 4 * p->global;
    p->data = DATA_RANDOM;
    plan_launch(out);
    if (p->variant == SOME_GROUPS_RETURN && p->local == p->global) {
        plan_skip(out, "some groups cannot return when there is only one");
    }
    const memory_kind kinds[] = {MEMORY_COPY_HOST_PTR, MEMORY_COPY_HOST_PTR, MEMORY_USE_HOST_PTR,
                                 MEMORY_DEVICE};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        plan_buffer(out, kinds[i], p->size);
    }
}

static void source(const plan *planned, text *out) {
    const point *const p = &planned->p;
    text_printf(out, "#define BARRIER %d\n", p->variant != NO_BARRIER);
    plain_kernel(out, barrier_cl, planned);
}

static void setup(trial *t, void *state) {
    barrier_state *const s = state;
    const point *const p = t->p;
    s->p = p;
    trial_build(t, "clsweep_barrier");
    trial_add_buffer(t, trial_input(t, MEMORY_COPY_HOST_PTR, p->size, who_returns(p)));
    trial_add_buffer(t, trial_input(t, MEMORY_COPY_HOST_PTR, p->size, pattern_random(SEED)));
    buffer *const output = trial_buffer(t, MEMORY_USE_HOST_PTR, p->size);
    s->group_sizes = trial_buffer(t, MEMORY_DEVICE, p->size);
    trial_add_buffer(t, output);
    trial_add_buffer(t, s->group_sizes);
    trial_add_value(t, NULL,
                    4 * (size_t)(p->local > 0 ? p->local : MIN(p->global, t->device->max_local)));
    // Where every group returns, only the sizes prove that the kernel ran.
    trial_expect(t, (expectation){whole(s->group_sizes),
                                  {generate_group_sizes, .context = s, .spell = spell_group_sizes},
                                  .poison = POISON,
                                  .name = "the record of group sizes"});
    trial_expect(t, (expectation){whole(output),
                                  {generate_output, .context = s, .spell = spell_output},
                                  .check_by = BY_MAPPING,
                                  .poison = POISON});
}

static void learn_group_size(trial *t, void *state) {
    barrier_state *const s = state;
    s->group_size = (uint32_t)t->p->local;
    if (t->p->local > 0) {
        return;
    }
    s->group_size = contents_learn(&t->cl, whole(s->group_sizes));
    if (s->group_size == 0 || t->p->global % s->group_size != 0) {
        scope_fail(
            &t->cl, FAILURE_MISMATCH,
            "the record of group sizes is wrong from offset 0: expected a divisor of %" PRId64
            ", found 0x%08" PRIx32,
            t->p->global, s->group_size);
    } else if (t->p->variant == SOME_GROUPS_RETURN && s->group_size == t->p->global) {
        scope_fail(&t->cl, FAILURE_UNSUPPORTED,
                   "the driver made only one group, so some cannot return");
    }
}

#define STEPS                                                                                      \
    HAS(AXIS_GLOBAL) | HAS(AXIS_LOCAL), setup, trial_launch, .verify = learn_group_size,           \
                                                             .unit = UNIT_NS

static const variant VARIANTS[] = {
    [ALL_RETURN] = {"all-return", STEPS},
    [NONE_RETURN] = {"none-return", STEPS},
    [SOME_GROUPS_RETURN] = {"some-groups-return", STEPS},
    [NO_BARRIER] = {"no-barrier", STEPS},
    {0},
};

static const grid DEFAULTS[] = {
    {0, "all-return none-return no-barrier", {.global = "2", .local = "auto"}},
    {FULL_ONLY, NULL, {.global = "4M", .local = "auto,16..1024*4"}},
    {QUICK_ONLY, NULL, {.global = "256K", .local = "32"}},
};

const benchmark barrier_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples =
        (const char *const[]){
            "clsweep-barrier", "Check every device.",
            "clsweep-barrier --variant none-return,no-barrier --global 1M --local all",
            "What a barrier costs at each local size.", NULL},
    .description =
        "Only whole work-groups return. A return by part of one is undefined, and hangs GPUs.",
    .variants = VARIANTS,
    GRIDS(DEFAULTS),
    .state_bytes = sizeof(barrier_state),
    .plan = plan_point,
    .source = source,
};
