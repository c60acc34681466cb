// Planning for kernels whose work is no buffer's size: they run for as long as they are told to,
// on enough work-items to fill the device.
#pragma once

#include "sweep/plan.h"

// An amount of work that lasts about a millisecond on each kind of device.
typedef struct {
    int64_t gpu, processor, simulator;
} effort;

int64_t effort_on(const device_info *device, effort amounts);

// A work-item's amount of work, in whole loops: `usual` if there are `usual_items` or fewer, and
// less if the user gave more, so that a run does not last long enough to count as hung.
int64_t plan_share(const plan *self, int64_t usual, int64_t usual_items, int64_t loop_length);

// Sets p.unroll to that share unless it was given. Skips the point unless it is whole loops.
void plan_repeats(plan *self, int64_t usual, int64_t usual_items, int64_t loop_length);

// Sets p.global, unless it was given, and plans the launch. It is whole groups: about `usual` in
// the plan, and whatever the worker finds to fit in the run (fitter.h). Work-items can then be
// numbered in 32 bits.
void plan_items(plan *self, int64_t usual);
// The same where the work needs at least `fewest`.
void plan_items_from(plan *self, int64_t usual, int64_t fewest);

// The most work-items that a group may turn out to have.
int64_t plan_largest_group(const plan *self);

// Each group needs this much local memory. Skips the point if the device has less.
void plan_local_memory(plan *self, int64_t bytes);
