// Makes the result record of a planned point.
#pragma once

#include "options/settings.h"
#include "sweep/plan.h"

// Owns the strings that its record borrows.
typedef struct {
    result record;
    text host, label, os, cpu;
    char run_id[24], started[24];
    axis_word words[MOST_AXES];
    figure_unit unit;
    int64_t operations, host_threads;
    text params, command, notes;
} row_maker;

void row_maker_open(row_maker *maker, const settings *s);
void row_maker_close(row_maker *maker);

// Starts the record of a point, now. It lasts until the next call.
const result *row_begin(row_maker *maker, const plan *planned, int64_t repeat);
// Completes that record, which borrows from `measured`.
const result *row_finish(row_maker *maker, const outcome *measured);
