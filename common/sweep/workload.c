#include "sweep/workload.h"

#include <inttypes.h>

#include "base/units.h"

enum { MOST_REPEATS = 1 << 20, MOST_ITEMS = 1 << 30, GROUP_TO_CHOOSE_FROM = 256 };
enum { MOST_ITEM_BYTES = 64 }; // of an output: one widest vector

// To one multiple at least.
static int64_t round_up(int64_t count, int64_t multiple) {
    return (MAX(count, 1) + multiple - 1) / multiple * multiple;
}

int64_t effort_on(const device_info *device, effort amounts) {
    return device->traits & TRAIT_SIMULATED ? amounts.simulator
           : device_is_processor(device)    ? amounts.processor
                                            : amounts.gpu;
}

int64_t plan_share(const plan *self, int64_t usual, int64_t usual_items, int64_t loop_length) {
    const int64_t items = MAX(1, MAX(self->p.global, usual_items));
    return round_up((usual * usual_items + items - 1) / items, loop_length);
}

void plan_repeats(plan *self, int64_t usual, int64_t usual_items, int64_t loop_length) {
    point *const p = &self->p;
    p->unroll = p->unroll == ABSENT ? plan_share(self, usual, usual_items, loop_length) : p->unroll;
    if (p->unroll > MOST_REPEATS) {
        plan_skip(self, "unroll %" PRId64 " is above the limit of %d", p->unroll, MOST_REPEATS);
    } else if (p->unroll % loop_length != 0) {
        plan_skip(self, "unroll %" PRId64 " does not divide by the loop's length of %" PRId64,
                  p->unroll, loop_length);
    }
}

static void choose_items(plan *self, int64_t usual, int64_t fewest) {
    const device_info *const device = self->device;
    const int64_t group = self->p.local > 0 ? self->p.local : GROUP_TO_CHOOSE_FROM;
    const int64_t planned =
        round_up(MAX(fewest, MIN(usual, device_roomy_bytes(device) / MOST_ITEM_BYTES)), group);
    self->p.global = self->fit.items > 0 ? round_up(MAX(self->fit.items, fewest), group) : planned;
    if (device->traits & TRAIT_SIMULATED) {
        return;
    }
    // A processor's plan is a whole number of groups for each core, so more would gain nothing.
    const bool processor = device_is_processor(device);
    self->leeway =
        (leeway){.axis = AXIS_GLOBAL,
                 .planned = planned,
                 .first = MAX(group, fewest),
                 .usual = processor ? planned : 0,
                 .most = processor ? planned : device_large_bytes(device, false) / MOST_ITEM_BYTES};
}

void plan_items(plan *self, int64_t usual) {
    plan_items_from(self, usual, 1);
}

void plan_items_from(plan *self, int64_t usual, int64_t fewest) {
    const point *const p = &self->p;
    if (p->global == ABSENT) {
        choose_items(self, usual, fewest);
    }
    plan_launch(self);
    if (p->global > MOST_ITEMS) {
        plan_skip(self, "global size %" PRId64 " is above the limit of %d", p->global, MOST_ITEMS);
    }
}

int64_t plan_largest_group(const plan *self) {
    return self->p.local > 0 ? self->p.local : MIN(self->p.global, axis_most_local(self->device));
}

void plan_local_memory(plan *self, int64_t bytes) {
    if (bytes > self->device->local_memory_bytes) {
        plan_skip(self, "needs %s of local memory, and the device has %s", readable_bytes(bytes).s,
                  readable_bytes(self->device->local_memory_bytes).s);
    }
}
