// One repeat of one device's sweeps, from taking the device's turn to the last row.
#pragma once

#include "run/files.h"
#include "run/progress.h"
#include "run/resume.h"
#include "run/row.h"
#include "run/summary.h"
#include "run/view.h"

// What the passes of a run share.
typedef struct {
    const settings *settings;
    row_maker rows;
    output_files files;
    view view;
    earlier_rows earlier;
    progress progress;
    tally tally;
    int view_error; // errno of standard output's first failure
    bool let_go;    // a signal ended a hold, which is no failure
} supervisor;

// Whether the run must end before its last point.
bool should_stop(const supervisor *all);

void run_pass(supervisor *all, job *j, int64_t repeat);
