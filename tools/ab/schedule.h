// The points of one device, matched between the sides, with the repeats that each has and wants.
#pragma once

#include "base/numbering.h"
#include "job/job.h"
#include "job/row.h"
#include "search/strategy.h"

// The two environments that are compared.
enum { SIDE_A, SIDE_B, SIDE_COUNT };

#define MOST_TURNS 500000

typedef struct {
    choice choices[SIDE_COUNT]; // a driver's limits shape its sweep, so the indices may differ
    bool has[SIDE_COUNT];
    size_t sweep;
    int64_t repeats, wanted;
} turn;

// Starts as {0}.
typedef struct {
    turn *turns;
    numbering points; // gives the place in `turns`
    uint64_t device_of_b;
} schedule;

// Adds the points of one side's job, each wanting `repeats`. Ends the program past MOST_TURNS.
void schedule_add_side(schedule *s, size_t side, const job *j, size_t sweep_count,
                       const run_facts *facts, int64_t repeats);
void schedule_free(schedule *s);

// Does nothing for a row of another device.
void schedule_ask_for(schedule *s, const result *row_of_b, int64_t repeats);
int64_t schedule_repeats_left(const schedule *s);

// The turns that want another repeat, in the order in which to take them. The caller frees the
// list.
turn **schedule_next_repeat(schedule *s, size_t *count);
