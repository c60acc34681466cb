// Every way to move bytes between the host and the device.
#include "measure/trial.h"
#include "opencl/ring.h"

enum { WRITE, READ, MAP_READ, MAP_WRITE, COPY, DUPLEX, STAGED_WRITE, STAGED_READ };
enum { OUTWARD_SEED = 1, INWARD_SEED = 0x40000001, MAP_POISON = 0xa5 };

// Outward is from the host to the device.
typedef struct {
    buffer *host_source, *device_target, *device_source, *host_target;
} transfer_state;

static void plan_point(plan *out) {
    point *const p = &out->p;
    const bool has_host_side =
        p->variant != MAP_READ && p->variant != MAP_WRITE && p->variant != COPY;
    const bool staged = p->variant == STAGED_WRITE || p->variant == STAGED_READ;
    const int directions = p->variant == DUPLEX || p->variant == COPY ? 2 : 1;
    for (int i = 0; i < directions; i++) {
        plan_buffer(out, device_side_of(p->memory), p->size);
        if (p->variant != COPY) { // a mapping may be a copy on the host, too
            plan_buffer(out, host_side_of(p->memory), p->size);
        }
    }
    if (!has_host_side) {
        plan_device_side_only(out);
    } else if (staged && p->memory == MEMORY_PINNED) {
        plan_skip(out, "pinned memory needs no staging");
    }
    p->data = DATA_RANDOM;
    out->bytes_moved = directions * p->size;
    out->events = staged ? 0 : COMMANDS_TRANSFER;
    out->host_timed = staged;
    if (has_host_side) {
        plan_crossing(out);
    }
    // No cache speeds up what crosses a bus.
    if (p->variant == COPY || (out->device->traits & TRAIT_HOST_MEMORY)) {
        plan_footprint(out, p->variant == COPY ? 2 * p->size : 2 * out->bytes_moved);
    }
}

static void setup_outward(trial *t, void *state) {
    transfer_state *const s = state;
    const pattern data = pattern_random(OUTWARD_SEED);
    s->host_source = trial_input(t, host_side_of(t->p->memory), t->p->size, data);
    s->device_target = trial_buffer(t, device_side_of(t->p->memory), t->p->size);
    trial_expect(t, (expectation){whole(s->device_target), data, .poison_by = BY_COPYING});
}

static void setup_device_source(trial *t, void *state) {
    ((transfer_state *)state)->device_source =
        trial_input(t, device_side_of(t->p->memory), t->p->size, pattern_random(INWARD_SEED));
}

static void setup_inward(trial *t, void *state) {
    setup_device_source(t, state);
    ((transfer_state *)state)->host_target =
        trial_output(t, host_side_of(t->p->memory), t->p->size, pattern_random(INWARD_SEED));
}

static void run_write(trial *t, void *state) {
    const transfer_state *const s = state;
    enqueue_write(&t->cl, 0, whole(s->device_target), buffer_memory(s->host_source),
                  scope_event(&t->cl));
}

static void run_read(trial *t, void *state) {
    const transfer_state *const s = state;
    enqueue_read(&t->cl, 0, whole(s->device_source), buffer_memory(s->host_target),
                 scope_event(&t->cl));
}

static void setup_duplex(trial *t, void *state) {
    setup_outward(t, state);
    setup_inward(t, state);
}

static void run_duplex(trial *t, void *state) {
    const transfer_state *const s = state;
    run_write(t, state);
    CHECK(&t->cl, clFlush, session_queue(&t->cl, 0));
    enqueue_read(&t->cl, 1, whole(s->device_source), buffer_memory(s->host_target),
                 scope_event(&t->cl));
    CHECK(&t->cl, clFlush, session_queue(&t->cl, 1));
}

static void run_staged_write(trial *t, void *state) {
    const transfer_state *const s = state;
    contents_send(&t->cl, whole(s->device_target), buffer_memory(s->host_source));
}

static void run_staged_read(trial *t, void *state) {
    const transfer_state *const s = state;
    contents_fetch(&t->cl, whole(s->device_source), buffer_memory(s->host_target));
}

static void poison_ring(trial *t, void *state) {
    (void)state;
    ring_wipe(&t->cl, t->p->size, t->expected->poison);
}

static void setup_copy(trial *t, void *state) {
    setup_device_source(t, state);
    ((transfer_state *)state)->device_target =
        trial_output(t, t->p->memory, t->p->size, pattern_random(INWARD_SEED));
}

static void run_copy(trial *t, void *state) {
    const transfer_state *const s = state;
    enqueue_copy(&t->cl, whole(s->device_source), whole(s->device_target), scope_event(&t->cl));
}

static buffer *buffer_to_map(trial *t) {
    buffer *const b = trial_buffer(t, t->p->memory, t->p->size);
    t->notes |= buffer_maps_in_place(&t->cl, whole(b)) ? NOTE_ZERO_COPY : 0;
    return b;
}

static void setup_map_read(trial *t, void *state) {
    transfer_state *const s = state;
    const pattern data = pattern_random(INWARD_SEED);
    s->device_source = buffer_to_map(t);
    contents_store(&t->cl, whole(s->device_source), &data, BY_TRANSFER);
}

// A write in between keeps a driver from skipping the copy because its last one is still current.
static void unmap_and_touch(trial *t, void *state) {
    const transfer_state *const s = state;
    const pattern data = pattern_random(INWARD_SEED);
    buffer_unmap(&t->cl, s->device_source);
    contents_store(&t->cl, (span){s->device_source, 0, 1}, &data, BY_TRANSFER);
}

// The driver's host copy holds the right answer from the last run, so map the poison into it.
static void poison_mapping(trial *t, void *state) {
    buffer *const b = ((transfer_state *)state)->device_source;
    const pattern poison = pattern_repeating(&(uint8_t){MAP_POISON}, 1);
    const pattern data = pattern_random(INWARD_SEED);
    buffer_unmap(&t->cl, b);
    contents_store(&t->cl, whole(b), &poison, BY_TRANSFER);
    contents_check_memory(&t->cl, buffer_map(&t->cl, whole(b), CL_MAP_READ), t->p->size, &poison,
                          "the mapping", 0);
    buffer_unmap(&t->cl, b);
    contents_store(&t->cl, whole(b), &data, BY_TRANSFER);
}

static void run_map(trial *t, void *state) {
    enqueue_map(&t->cl, whole(((transfer_state *)state)->device_source), CL_MAP_READ,
                scope_event(&t->cl));
}

static void verify_mapping(trial *t, void *state) {
    const pattern data = pattern_random(INWARD_SEED);
    contents_check_memory(&t->cl, ((transfer_state *)state)->device_source->mapped, t->p->size,
                          &data, "the mapping", MAP_POISON);
}

static void setup_map_write(trial *t, void *state) {
    transfer_state *const s = state;
    s->device_target = buffer_to_map(t);
    trial_expect(t, (expectation){whole(s->device_target), pattern_random(OUTWARD_SEED)});
}

static void map_and_write(trial *t, void *state) {
    void *const mapped = buffer_map(&t->cl, whole(((transfer_state *)state)->device_target),
                                    CL_MAP_WRITE_INVALIDATE_REGION);
    if (mapped) {
        pattern_write(&t->expected->data, 0, t->p->size, mapped);
    }
}

static void run_unmap(trial *t, void *state) {
    enqueue_unmap(&t->cl, ((transfer_state *)state)->device_target, scope_event(&t->cl));
}

#define AXES_USED (HAS(AXIS_SIZE) | HAS(AXIS_MEMORY))

static const variant VARIANTS[] = {
    [WRITE] = {"write", AXES_USED, setup_outward, run_write},
    [READ] = {"read", AXES_USED, setup_inward, run_read},
    [MAP_READ] = {"map-read", AXES_USED, setup_map_read, run_map, unmap_and_touch, poison_mapping,
                  verify_mapping},
    [MAP_WRITE] = {"map-write", AXES_USED, setup_map_write, run_unmap, map_and_write},
    [COPY] = {"copy", AXES_USED, setup_copy, run_copy},
    [DUPLEX] = {"duplex", AXES_USED, setup_duplex, run_duplex},
    [STAGED_WRITE] = {"staged-write", AXES_USED, setup_outward, run_staged_write},
    [STAGED_READ] = {"staged-read", AXES_USED, setup_inward, run_staged_read,
                     .poison = poison_ring},
    {0},
};

#define OTHER_KINDS "use-host-ptr,alloc-host-ptr,copy-host-ptr,svm-coarse,svm-fine"

static const grid DEFAULTS[] = {
    {FULL_ONLY, "write read", {.memory = "pinned"}},
    {FULL_ONLY, "duplex", {.size = "4K..256M*4", .memory = "pinned"}},
    {FULL_ONLY, "write read staged-write staged-read", {.memory = "pageable"}},
    {FULL_ONLY, "map-read map-write", {.size = "4K..256M*4", .memory = "device"}},
    {FULL_ONLY, "copy", {.memory = "device"}},
    {FULL_ONLY, "write read map-read map-write", {.size = "64M", .memory = OTHER_KINDS}},
    {FULL_ONLY, "copy", {.size = "128M", .memory = OTHER_KINDS}},
    {QUICK_ONLY, "write read duplex", {.size = "64M", .memory = "pinned"}},
    {QUICK_ONLY, "write read staged-write staged-read", {.size = "64M", .memory = "pageable"}},
    {QUICK_ONLY, "map-read map-write", {.size = "64M", .memory = "device"}},
    {QUICK_ONLY, "copy", {.size = "large", .memory = "device"}},
};

const benchmark transfer_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples =
        (const char *const[]){
            "clsweep-transfer -d gpu", "Find the fastest route for each size.",
            "clsweep-transfer --variant write,staged-write --memory pageable --size 1M..1G",
            "What staging gains over a plain write.", NULL},
    .description =
        "--memory pageable and pinned name the host's side of a read or write, to a plain "
        "buffer. The other kinds name the buffer, and the host's side is then pageable.",
    .variants = VARIANTS,
    .usual = {.size = "4K..large*4,large"},
    GRIDS(DEFAULTS),
    .state_bytes = sizeof(transfer_state),
    .plan = plan_point,
};
