// Planning for kernels whose work is no buffer's size: they run for as long as they are told to,
// on enough work-items to fill the device.
#pragma once

#include "sweep/plan.h"

// An amount of work that lasts about a millisecond on each kind of device.
typedef struct {
    int64_t gpu, processor, simulator;
} effort;

int64_t effort_on(const device_info *device, effort amounts);

// The least power of two that is at least `count`.
int64_t power_of_two_from(int64_t count);

// Sets p.unroll unless it was given. Skips the point unless it is a multiple of `loop_length`.
void plan_repeats(plan *self, int64_t usual, int64_t loop_length);

// Sets p.global, unless it was given, to at least `usual` in whole groups, and plans the launch.
// Work-items can then be numbered in 32 bits.
void plan_items(plan *self, int64_t usual);

// The most work-items that a group may turn out to have.
int64_t plan_largest_group(const plan *self);

// Each group needs this much local memory. Skips the point if the device has less.
void plan_local_memory(plan *self, int64_t bytes);
