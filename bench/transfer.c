// Every way to move bytes between the host and the device.
#include "measure/sharing.h"
#include "measure/trial.h"
#include "opencl/ring.h"

enum { WRITE, READ, MAP_READ, MAP_WRITE, COPY, DUPLEX, STAGED_WRITE, STAGED_READ };
enum { OUTWARD_SEED = 1, INWARD_SEED = 0x40000001, MAP_POISON = 0xa5 };

// Outward is from the host to the device.
typedef struct {
    span host_source, device_target, device_source, host_target;
} transfer_state;

static int64_t offset_of(const point *p) {
    return MAX(p->offset, 0);
}

static void plan_point(plan *out) {
    point *const p = &out->p;
    const bool has_host_side =
        p->variant != MAP_READ && p->variant != MAP_WRITE && p->variant != COPY;
    const bool staged = p->variant == STAGED_WRITE || p->variant == STAGED_READ;
    const int directions = p->variant == DUPLEX || p->variant == COPY ? 2 : 1;
    p->offset = p->offset == 0 ? ABSENT : p->offset; // the same point as with no --offset
    for (int i = 0; i < directions; i++) {
        plan_buffer(out, device_side_of(p->memory), offset_of(p) + p->size);
        if (p->variant != COPY) { // a mapping may be a copy on the host, too
            plan_buffer(out, host_side_of(p->memory), offset_of(p) + p->size);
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

static span make_span(trial *t, memory_kind kind) {
    const int64_t offset = offset_of(t->p);
    return (span){trial_buffer(t, kind, offset + t->p->size), offset, t->p->size};
}

static span make_source(trial *t, memory_kind kind, uint32_t seed) {
    const pattern data = pattern_random(seed);
    if (offset_of(t->p) == 0) {
        return whole(trial_input(t, kind, t->p->size, data));
    }
    const span source = make_span(t, kind);
    contents_store(&t->cl, source, &data, BY_TRANSFER);
    return source;
}

static span make_target(trial *t, memory_kind kind, uint32_t seed, access_path poison_by) {
    const span target = make_span(t, kind);
    trial_expect(t, (expectation){target, pattern_random(seed), poison_by});
    return target;
}

static void setup_outward(trial *t, void *state) {
    transfer_state *const s = state;
    s->host_source = make_source(t, host_side_of(t->p->memory), OUTWARD_SEED);
    s->device_target = make_target(t, device_side_of(t->p->memory), OUTWARD_SEED, BY_COPYING);
}

static void setup_inward(trial *t, void *state) {
    transfer_state *const s = state;
    s->device_source = make_source(t, device_side_of(t->p->memory), INWARD_SEED);
    s->host_target = make_target(t, host_side_of(t->p->memory), INWARD_SEED, BY_TRANSFER);
}

static void run_write(trial *t, void *state) {
    const transfer_state *const s = state;
    enqueue_transfer(&t->cl, 0, s->host_source, s->device_target, scope_event(&t->cl));
}

static void run_read(trial *t, void *state) {
    const transfer_state *const s = state;
    enqueue_transfer(&t->cl, 0, s->device_source, s->host_target, scope_event(&t->cl));
}

static void setup_duplex(trial *t, void *state) {
    setup_outward(t, state);
    setup_inward(t, state);
}

static void run_duplex(trial *t, void *state) {
    const transfer_state *const s = state;
    run_write(t, state);
    session_flush(&t->cl, 0);
    enqueue_transfer(&t->cl, 1, s->device_source, s->host_target, scope_event(&t->cl));
    session_flush(&t->cl, 1);
}

static void run_staged_write(trial *t, void *state) {
    const transfer_state *const s = state;
    contents_relay(&t->cl, s->host_source, s->device_target);
}

static void run_staged_read(trial *t, void *state) {
    const transfer_state *const s = state;
    contents_relay(&t->cl, s->device_source, s->host_target);
}

static void poison_ring(trial *t, void *state) {
    (void)state;
    ring_wipe(&t->cl, t->p->size, t->outputs.items->poison);
}

static void setup_copy(trial *t, void *state) {
    transfer_state *const s = state;
    s->device_source = make_source(t, device_side_of(t->p->memory), INWARD_SEED);
    s->device_target = make_target(t, device_side_of(t->p->memory), INWARD_SEED, BY_TRANSFER);
}

static void run_copy(trial *t, void *state) {
    const transfer_state *const s = state;
    enqueue_copy(&t->cl, s->device_source, s->device_target, scope_event(&t->cl));
}

static void setup_map_read(trial *t, void *state) {
    transfer_state *const s = state;
    const pattern data = pattern_random(INWARD_SEED);
    s->device_source = make_span(t, device_side_of(t->p->memory));
    t->notes |= maps_in_place(&t->cl, s->device_source) ? NOTE_ZERO_COPY : 0;
    contents_store(&t->cl, s->device_source, &data, BY_TRANSFER);
}

// The driver's host copy holds the right answer from the last run, so the poison is mapped into it.
static void poison_mapping(trial *t, void *state) {
    const span all = ((transfer_state *)state)->device_source;
    const pattern poison = pattern_repeating(&(uint8_t){MAP_POISON}, 1);
    const pattern data = pattern_random(INWARD_SEED);
    buffer_unmap(&t->cl, all.buffer);
    contents_store(&t->cl, all, &poison, BY_TRANSFER);
    buffer_map(&t->cl, all, CL_MAP_READ);
    buffer mapping = buffer_mapping(all.buffer, all.bytes);
    contents_check(&t->cl, whole(&mapping), &poison, BY_TRANSFER, "the mapping", 0);
    buffer_unmap(&t->cl, all.buffer);
    contents_store(&t->cl, all, &data, BY_TRANSFER);
}

static void run_map(trial *t, void *state) {
    enqueue_map(&t->cl, ((transfer_state *)state)->device_source, CL_MAP_READ, scope_event(&t->cl));
}

static void verify_mapping(trial *t, void *state) {
    const span all = ((transfer_state *)state)->device_source;
    const pattern data = pattern_random(INWARD_SEED);
    buffer mapping = buffer_mapping(all.buffer, all.bytes);
    contents_check(&t->cl, whole(&mapping), &data, BY_TRANSFER, "the mapping", MAP_POISON);
}

static void setup_map_write(trial *t, void *state) {
    transfer_state *const s = state;
    s->device_target = make_target(t, device_side_of(t->p->memory), OUTWARD_SEED, BY_TRANSFER);
    t->notes |= maps_in_place(&t->cl, s->device_target) ? NOTE_ZERO_COPY : 0;
}

static void map_and_write(trial *t, void *state) {
    const span all = ((transfer_state *)state)->device_target;
    buffer_map(&t->cl, all, CL_MAP_WRITE_INVALIDATE_REGION);
    buffer mapping = buffer_mapping(all.buffer, all.bytes);
    contents_store(&t->cl, whole(&mapping), &t->outputs.items->data, BY_TRANSFER);
}

static void run_unmap(trial *t, void *state) {
    enqueue_unmap(&t->cl, ((transfer_state *)state)->device_target.buffer, scope_event(&t->cl));
}

#define AXES_USED (HAS(AXIS_SIZE) | HAS(AXIS_MEMORY) | HAS(AXIS_OFFSET))

static const variant VARIANTS[] = {
    [WRITE] = {"write", AXES_USED, setup_outward, run_write},
    [READ] = {"read", AXES_USED, setup_inward, run_read},
    [MAP_READ] = {"map-read", AXES_USED, setup_map_read, run_map, NULL, poison_mapping,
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
    // An odd start and a last part of a word, where drivers take other paths.
    {AS_IT_IS_ONLY, "write read", {.size = "4098", .memory = "pageable", .offset = "1"}},
    {AS_IT_IS_ONLY, "map-read map-write copy", {.size = "4098", .memory = "device", .offset = "1"}},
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
        "buffer. The other kinds name the buffer, and the host's side is then pageable. --offset "
        "applies to both sides.",
    .variants = VARIANTS,
    .usual = {.size = "4K..large*4,large"},
    GRIDS(DEFAULTS),
    .state_bytes = sizeof(transfer_state),
    .plan = plan_point,
};
