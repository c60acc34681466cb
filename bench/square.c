// out[i] = in[i] * in[i] on the host and on the device: from what size does the device pay off?
#include <string.h>

#include "measure/trial.h"

extern const char square_cl[];

enum { HOST_SERIAL, HOST_THREADS, DEVICE, ROUND_TRIP, SEED = 1 };

enum { THREADS_PIECE = 4096 }; // floats

typedef struct {
    buffer *host_in, *host_out, *device_in, *device_out;
} square_state;

VECTORISED static void square_floats(const float *restrict in, float *restrict out, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        out[i] = in[i] * in[i];
    }
}

// Not square_floats: the host's own variants are checked against this.
VECTORISED static void generate_squares(const pattern *self, uint64_t first, size_t count,
                                        uint32_t *out) {
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        const float x = random_float(self->seed + (uint32_t)first, i);
        out[i] = (float_bits){.value = x * x}.bits;
    }
}

static const char *spell_squares(const pattern *self, spelling *out) {
    const pattern floats = pattern_floats(self->seed);
    const char *const x = floats.spell(&floats, out);
    return spell_function(out, "squares", "return as_word(as_float(%s(i)) * as_float(%s(i)));", x,
                          x);
}

static const pattern SQUARES = {generate_squares, SEED, .spell = spell_squares};

static void plan_point(plan *out) {
    point *const p = &out->p;
    const bool on_host = p->variant == HOST_SERIAL || p->variant == HOST_THREADS;
    p->data = DATA_RANDOM;
    p->memory = on_host ? MEMORY_PAGEABLE : p->memory;
    plan_exact_floats(out);
    if (p->variant == HOST_THREADS && !HAS_THREADS) {
        plan_skip(out, "this build has no OpenMP, so it has only one thread");
    }
    if (on_host) {
        plan_whole_words(out);
        out->bytes_moved = 2 * p->size;
        plan_footprint(out, out->bytes_moved);
    } else {
        plan_shape(out, 2, true);
        out->notes |= unroll_loops(p, MOST_LOADING_STEPS) ? NOTE_LOOPED : 0;
    }
    if (p->variant != DEVICE && p->size != ABSENT) {
        plan_buffer(out, host_side_of(p->memory), p->size);
        plan_buffer(out, host_side_of(p->memory), p->size);
    }
    if (p->variant == ROUND_TRIP) {
        out->events |= COMMANDS_TRANSFER;
        plan_crossing(out);
    } else if (p->variant == DEVICE) {
        plan_device_side_only(out);
    }
}

static void source(const plan *planned, text *out) {
    const point *const p = &planned->p;
    text_printf(out, "#define EXACT %d\n",
                saturating_product(saturating_product(p->global, p->unroll), 4 * p->width) ==
                    p->size);
    unroll_kernel(out, square_cl, planned, p->layout == LAYOUT_INTERLEAVED, MOST_LOADING_STEPS);
}

static void setup_host(trial *t, void *state) {
    square_state *const s = state;
    s->host_in = trial_input(t, host_side_of(t->p->memory), t->p->size, pattern_floats(SEED));
    s->host_out = trial_output(t, host_side_of(t->p->memory), t->p->size, SQUARES);
}

static void run_serial(trial *t, void *state) {
    const square_state *const s = state;
    square_floats((float *)buffer_memory(s->host_in), (float *)buffer_memory(s->host_out),
                  t->p->size / 4);
}

static void run_threads(trial *t, void *state) {
    const square_state *const s = state;
    const float *const in = (float *)buffer_memory(s->host_in);
    float *const out = (float *)buffer_memory(s->host_out);
    const int64_t count = t->p->size / 4;
    PARALLEL_FOR(if (count > THREADS_PIECE))
    for (int64_t at = 0; at < count; at += THREADS_PIECE) {
        square_floats(in + at, out + at, MIN(THREADS_PIECE, count - at));
    }
}

// One thread checks and poisons a small output, which takes it out of the others' caches and made
// them six times slower. So each writes the poison over its own pieces again.
static void hand_back_pieces(trial *t, void *state) {
    const square_state *const s = state;
    float *const out = (float *)buffer_memory(s->host_out);
    const int64_t count = t->p->size < WORTH_THREADS_BYTES ? t->p->size / 4 : 0;
    PARALLEL_FOR(if (count > THREADS_PIECE))
    for (int64_t at = 0; at < count; at += THREADS_PIECE) {
        memset(out + at, t->outputs.items->poison, 4 * (size_t)MIN(THREADS_PIECE, count - at));
    }
}

static void setup_kernel(trial *t, void *state) {
    square_state *const s = state;
    const memory_kind kind = device_side_of(t->p->memory);
    trial_build(t, "clsweep_square");
    if (t->p->variant == ROUND_TRIP) {
        // Poisoning each buffer on the way shows which of the three commands failed.
        s->device_in = trial_buffer(t, kind, t->p->size);
        trial_expect(t, (expectation){whole(s->device_in), pattern_floats(SEED), BY_COPYING,
                                      .name = "the device's input"});
    } else {
        s->device_in = trial_input(t, kind, t->p->size, pattern_floats(SEED));
    }
    s->device_out = trial_output(t, kind, t->p->size, SQUARES);
    trial_add_buffer(t, s->device_in);
    trial_add_buffer(t, s->device_out);
    trial_add_count(t, t->p->size / 4);
}

static void setup_round_trip(trial *t, void *state) {
    setup_kernel(t, state);
    setup_host(t, state);
}

static void run_round_trip(trial *t, void *state) {
    const square_state *const s = state;
    enqueue_transfer(&t->cl, 0, whole(s->host_in), whole(s->device_in), scope_event(&t->cl));
    trial_launch(t, state);
    enqueue_transfer(&t->cl, 0, whole(s->device_out), whole(s->host_out), scope_event(&t->cl));
}

#define KERNEL_AXES (SHAPE_AXES | HAS(AXIS_LAYOUT) | HAS(AXIS_MEMORY))

static const variant VARIANTS[] = {
    [HOST_SERIAL] = {"host-serial", HAS(AXIS_SIZE), setup_host, run_serial, .on_host = true},
    [HOST_THREADS] = {"host-threads", HAS(AXIS_SIZE), setup_host, run_threads, hand_back_pieces,
                      .on_host = true},
    [DEVICE] = {"device", KERNEL_AXES | HAS(AXIS_STORE), setup_kernel, trial_launch},
    [ROUND_TRIP] = {"round-trip", KERNEL_AXES, setup_round_trip, run_round_trip},
    {0},
};

#define SIZES "4K..large*4,large"
#define QUICK_SIZES "64K,4M,large"
#define GPU_SHAPE .layout = "interleaved", .width = "4", .unroll = "1"
#define CPU_STREAMING .store = "non-temporal", .layout = "blocked", .width = "16"
#define CPU_SHAPE .layout = "blocked", .width = "16", .unroll = "4"

static const grid DEFAULTS[] = {
    {FULL_ONLY, "host-serial", {.size = "4K..256M*4"}},
    {FULL_ONLY, "host-threads", {.size = SIZES}},
    {QUICK_ONLY, "host-serial", {.size = "64K,4M"}},
    {QUICK_ONLY, "host-threads", {.size = QUICK_SIZES}},
    {GPU_ONLY | FULL_ONLY, "device", {.size = SIZES, GPU_SHAPE}},
    {GPU_ONLY | FULL_ONLY,
     "device",
     {.layout = "interleaved", .width = "1,4", .unroll = "1,4", .local = "auto,128..1024"}},
    {GPU_ONLY | FULL_ONLY,
     "round-trip",
     {.size = "4K..256M*4", .memory = "pinned,pageable", GPU_SHAPE}},
    {GPU_ONLY | QUICK_ONLY, "device", {.size = QUICK_SIZES, GPU_SHAPE}},
    {GPU_ONLY | QUICK_ONLY, "round-trip", {.size = "64K,4M", .memory = "pinned", GPU_SHAPE}},
    {CPU_ONLY | FULL_ONLY, "device", {.size = SIZES, CPU_SHAPE}},
    {CPU_ONLY | FULL_ONLY,
     "device",
     {.layout = "all", .width = "1,16", .unroll = "4", .local = "auto,256"}},
    {CPU_ONLY | FULL_ONLY, "round-trip", {.size = SIZES, .memory = "pageable", CPU_SHAPE}},
    {CPU_ONLY | FULL_ONLY, "round-trip", {.memory = "pinned", CPU_SHAPE}},
    {CPU_ONLY | QUICK_ONLY, "device", {.size = QUICK_SIZES, CPU_SHAPE}},
    {CPU_ONLY | QUICK_ONLY, "round-trip", {.size = "64K,4M", .memory = "pageable", CPU_SHAPE}},
    {CPU_ONLY | AS_IT_IS_ONLY, "device", {CPU_STREAMING, .unroll = "4", .local = "auto"}},
    {CPU_ONLY | FULL_ONLY | AS_IT_IS_ONLY,
     "device",
     {CPU_STREAMING, .unroll = "1,16", .local = "auto,256"}},
};

const benchmark square_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples =
        (const char *const[]){
            "clsweep-square -d gpu", "Find the size at which the device overtakes the host.",
            "clsweep-square --variant device --size 32368 --global 8092 --local auto",
            "8092 floats on 8092 work-items, in groups of the driver's choice.", NULL},
    .description =
        "--size is the bytes of the input, four to an element. Any element count and any "
        "global size work: any two of --size, --global and --unroll fix the third, and "
        "the last work-items may have less to do.",
    .variants = VARIANTS,
    .usual = {.size = "large", .memory = "device", .local = "auto"},
    GRIDS(DEFAULTS),
    .any_two_fix_the_third = true,
    .state_bytes = sizeof(square_state),
    .plan = plan_point,
    .source = source,
};
