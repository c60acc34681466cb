// Does each host-pointer flag work, what does it cost, and is the memory shared or copied?
#include "measure/sharing.h"
#include "measure/trial.h"
#include "os/os.h"

extern const char hostptr_cl[];

enum { CREATE, ROUND_TRIP };
#define FRESH_PAGES_FROM (32 * MIB)

typedef struct {
    span array;              // the user's own memory
    buffer made;             // exactly as a user would make it, so without guard bands of its own
    pattern input, inverted; // new for each run, since new buffers may get an old one's memory
} hostptr_state;

static void generate_inverted(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = ~random_word(self->seed, first + i);
    }
}

static const char *spell_inverted(const pattern *self, spelling *out) {
    const pattern input = pattern_stamp(self->seed);
    return spell_function(out, "inverted", "return ~%s(i);", input.spell(&input, out));
}

static void plan_point(plan *out) {
    point *const p = &out->p;
    if (p->memory < MEMORY_USE_HOST_PTR || p->memory > MEMORY_COPY_HOST_PTR) {
        plan_skip(out, "%s is no host-pointer flag", memory_name(p->memory).s);
    } else if (p->memory == MEMORY_ALLOC_HOST_PTR && p->offset != 0) {
        plan_skip(out, "alloc-host-ptr takes no pointer that could be misaligned");
    }
    plan_buffer(out, MEMORY_PAGEABLE, p->offset + p->size);
    plan_buffer(out, (memory_kind)p->memory, p->size);
    p->data = DATA_RANDOM;
    out->host_timed = true; // clCreateBuffer has no event
}

static void source(const plan *planned, text *out) {
    (void)planned;
    text_add(out, hostptr_cl);
}

static void release(scope *s, void *state) {
    buffer_release_object(s, &((hostptr_state *)state)->made);
}

static void start_afresh(trial *t, void *state) {
    hostptr_state *const s = state;
    s->input = pattern_stamp(t->serial);
    s->inverted = (pattern){generate_inverted, s->input.seed, .spell = spell_inverted};
    release(&t->cl, state);
    // malloc serves such a size with new pages, unless earlier points happen to have left it a
    // large enough hole. That would make a copy six times as fast.
    if (t->p->size >= FRESH_PAGES_FROM) {
        os_return_freed_memory();
    }
    contents_store(&t->cl, s->array, &s->input, BY_TRANSFER);
    t->outputs.items->data = s->input;
}

static void create(trial *t, void *state) {
    hostptr_state *const s = state;
    buffer_create_object(&t->cl, &s->made, s->array);
}

// Host to kernel to host, which ends with the result mapped.
static void travel(trial *t, void *state) {
    hostptr_state *const s = state;
    if (t->p->memory == MEMORY_ALLOC_HOST_PTR) {
        buffer_map(&t->cl, whole(&s->made), CL_MAP_WRITE_INVALIDATE_REGION);
        buffer mapping = buffer_mapping(&s->made, t->p->size);
        contents_relay(&t->cl, s->array, whole(&mapping));
        buffer_unmap(&t->cl, &s->made);
    }
    t->kernel.arguments = 0;
    trial_add_buffer(t, &s->made);
    trial_launch(t, state);
    enqueue_map(&t->cl, whole(&s->made), CL_MAP_READ, scope_event(&t->cl));
}

static void run_round_trip(trial *t, void *state) {
    create(t, state);
    travel(t, state);
}

static void setup(trial *t, void *state) {
    hostptr_state *const s = state;
    const point *const p = t->p;
    s->array = (span){trial_buffer(t, MEMORY_PAGEABLE, p->offset + p->size), p->offset, p->size};
    s->made = (buffer){.kind = (memory_kind)p->memory, .bytes = p->size};
    scope_own(&t->cl, release, s);
    t->kernel =
        kernel_build(&t->cl, hostptr_cl, "", "clsweep_invert", (work_shape){1, {(size_t)p->size}});
    trial_expect(t, (expectation){s->array, pattern_stamp(0), .name = "the host's array"});
    if (scope_ok(&t->cl)) { // a rehearsal has no use for this first buffer
        start_afresh(t, s);
        create(t, s);
    }
    const bool shared = maps_in_place(&t->cl, whole(&s->made));
    const bool copied_at_creation = p->memory == MEMORY_COPY_HOST_PTR;
    const int copies = p->variant == CREATE ? copied_at_creation : shared ? copied_at_creation : 2;
    t->bytes_moved = copies * p->size;
    t->notes |= shared && !copied_at_creation ? NOTE_ZERO_COPY : 0;
}

static void verify_result(trial *t, void *state) {
    const hostptr_state *const s = state;
    buffer mapping = buffer_mapping(&s->made, t->p->size);
    contents_check(&t->cl, whole(&mapping), &s->inverted, BY_TRANSFER, "the mapped result", 0);
    // Only USE_HOST_PTR may change the user's array, and after a map it must have.
    t->outputs.items->data = t->p->memory == MEMORY_USE_HOST_PTR ? s->inverted : s->input;
}

static void verify_creation(trial *t, void *state) {
    travel(t, state);
    scope_await_events(&t->cl);
    scope_drop_events(&t->cl);
    verify_result(t, state);
}

#define AXES_USED (HAS(AXIS_SIZE) | HAS(AXIS_MEMORY) | HAS(AXIS_OFFSET))

static const variant VARIANTS[] = {
    [CREATE] = {"create", AXES_USED, setup, create, start_afresh, .verify = verify_creation},
    [ROUND_TRIP] = {"round-trip", AXES_USED, setup, run_round_trip, start_afresh,
                    .verify = verify_result},
    {0},
};

static const grid DEFAULTS[] = {
    {FULL_ONLY, NULL, {.size = "1K..32M*32"}},
    {FULL_ONLY,
     "round-trip",
     {.size = "1M", .memory = "use-host-ptr,copy-host-ptr", .offset = "1,4,64"}},
    {QUICK_ONLY, NULL, {.size = "1M"}},
};

const benchmark hostptr_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples =
        (const char *const[]){"clsweep-hostptr", "One verdict for each device and flag.",
                              "clsweep-hostptr --memory use-host-ptr --size 16M --offset 0,1,4,64",
                              "Whether a misaligned pointer is still shared.", NULL},
    .description =
        "create times clCreateBuffer. round-trip adds the first use: a kernel changes every "
        "byte, and the host maps the result. --offset misaligns the host's pointer.",
    .variants = VARIANTS,
    .usual = {.memory = "use-host-ptr,alloc-host-ptr,copy-host-ptr", .offset = "0"},
    GRIDS(DEFAULTS),
    .state_bytes = sizeof(hostptr_state),
    .plan = plan_point,
    .source = source,
};
