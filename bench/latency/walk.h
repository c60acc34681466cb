// The variant `levels`. Its loads wait for each other as the chase's do, but keep to a few pages at
// a time, so translating addresses costs next to nothing and every step in their time is a cache's.
// It follows no links, so one buffer serves as a working set of any size.
#pragma once

#include "latency/lap.h"

typedef struct {
    kernel lap;
    uint32_t line_words;
    uint32_t origin, lines; // of the set at hand
    uint32_t loads;         // in a run
    uint32_t first, sum;    // where the next run starts, and what the latest must give
} walk_state;

void walk_plan(plan *out);
void walk_add_macros(const device_info *device, text *source);

// Its steps, whose state is a walk_state.
void walk_setup(trial *t, void *state);
void walk_move_on(trial *t, void *state);
void walk_explore(trial *t, void *state, const stopwatch *watch, text *found);
