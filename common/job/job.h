// The work on one device: a sweep for each benchmark, and what is learned along the way.
#pragma once

#include "options/settings.h"
#include "summary/findings.h"
#include "sweep/referee.h"
#include "worker/fits.h"

typedef struct {
    device_info device;
    sweep sweeps[MOST_BENCHMARKS]; // in the order of the settings; some may be empty
    int64_t points;
    findings found;
    fit_table fits;
    referee *referees[MOST_BENCHMARKS]; // of the sweeps that have one
    text winners;                       // the lines that end its searches
    int timeouts_in_a_row;
    bool is_precompiled;
    bool is_recalled; // the referees have heard what the output file has
    double drift;     // speed at the end over speed at the start, where that changed; else 0
} job;

// The host's job comes first.
typedef struct {
    job *items;
    size_t count;
    int64_t rows; // over all repeats
} job_list;

// The plan of a point as it last ran, or as it is planned if it has not.
plan job_plan(const job *j, size_t sweep_index, int64_t index);

// About how many rows a search of one of the sweep's problems gives.
int64_t rows_of_a_search(const settings *s, const sweep *from);

// Lays out the devices' sweeps. Ends the program when there are too many points.
job_list jobs_make(const settings *s, const device_list *devices);
void jobs_free(job_list *jobs, const settings *s);

// Visits the plan of every point, job by job, until `visit` returns false or a signal comes.
typedef bool (*plan_visitor)(const sweep *from, const plan *planned, void *context);
void jobs_visit_plans(const job_list *jobs, const settings *s, plan_visitor visit, void *context);
