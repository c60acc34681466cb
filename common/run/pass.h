// One device's worker, for one stretch of a run: a pass takes a point and gives its row. Whoever
// opens a pass sees to the device's turn (turns.h), so two passes can alternate within one turn.
#pragma once

#include "run/drift.h"
#include "run/supervisor.h"

typedef struct pass pass;

// A point on its way to a row. It must not move while it is open.
typedef struct {
    choice chosen;
    plan planned;
    point_row row;
} pending_point;

// All of it is optional, and borrowed.
typedef struct {
    const char *label;              // of the rows, in place of the settings'
    const string_list *environment; // of the workers
    strategy *listener;             // hears of each row, and may shorten a point's sampling
    bool is_refereed;               // so rows may be withheld until pass_settle
    // Each point that is ok stays set up while this runs, which must call pass_release.
    void (*while_kept)(pass *p, const pending_point *kept);
} pass_terms;

struct pass {
    court base;
    supervisor *all;
    job *job;
    pass_terms terms;
    worker_link link;
    drift_watch watch;
};

void pass_open(pass *p, supervisor *all, job *j, pass_terms terms);
void pass_close(pass *p);

void pending_open(pending_point *out, const pass *p, choice c);
void pending_close(pending_point *self);

request pass_request(const pass *p, request_kind kind, choice c);

// What was done for a point ahead of its turn.
typedef struct {
    worker_link *link; // whose worker has prepared it, or NULL for the pass's own
    outcome early;     // unless this is ok, it is the point's row
} head_start;

// Measures the point and records its row. `ahead` may be NULL. The outcome has no meaning if a
// signal came first, and there is then no row.
outcome pass_measure(pass *p, pending_point *due, const head_start *ahead);

// Records a row with what is known of the point so far.
void pass_record(pass *p, pending_point *due, const outcome *so_far, const sample *samples,
                 size_t sample_count);

// Takes a row of the output file in place of measuring the point.
void pass_resume(pass *p, const pending_point *due, earlier_row *found);

// Lets the referees give their last word on the points so far.
void pass_settle(pass *p);

// Checks the kept point again and lets go of it. False if that failed, which gives a second row.
bool pass_release(pass *p, const pending_point *kept);

// Whether the device has failed so often that its remaining points are skipped.
bool pass_has_given_up(const pass *p);
