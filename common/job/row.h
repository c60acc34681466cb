// Makes the result record of a planned point.
#pragma once

#include "options/settings.h"
#include "record/home.h"
#include "sweep/plan.h"

// What all rows of one run share.
typedef struct {
    text host_name, pseudonym;
    const char *host; // whichever of those two the rows get
    text os, cpu;
    char run_id[24];
    int64_t host_threads;
} run_facts;

void run_facts_open(run_facts *facts, const settings *s);
void run_facts_close(run_facts *facts);

// One point's record, and the strings that it borrows. It must not move while it is open.
typedef struct {
    result record;
    char started[24];
    axis_word words[AXIS_OWN];
    figure_unit unit;
    int64_t operations;
    text label, params, command, notes;
    home_hider hider;
} point_row;

// Starts the record, now. It borrows from the facts and the device. `label` may be NULL.
void row_open(point_row *self, const run_facts *facts, const char *label, const plan *planned,
              int64_t repeat);
// The same for work that has no plan. The caller fills in its unit and what says which point it is.
void row_open_bare(point_row *self, const run_facts *facts, const char *label,
                   const device_info *device, int64_t repeat);
// Completes the record, which then borrows from `measured`. Call it once.
const result *row_finish(point_row *self, const outcome *measured);
void row_close(point_row *self);
