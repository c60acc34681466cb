// Takes one planned point through set-up, warm-up, sampling and verification.
#pragma once

#include "measure/clock.h"
#include "measure/trial.h"
#include "record/sampling.h"

typedef struct {
    trial t;
    const variant *steps;
    sampling rule;
    void *state;
    harvest *taken; // borrowed
    clock_verdict event_clock;
    int64_t runs;
    bool was_covered; // some run was not hollow
    readings sensors;
    int64_t sensors_due_ns;
    bool throttled;
} measurement;

// Sets the point up. Its resources stay until measurement_end. Samples are added to `taken`.
void measurement_begin(measurement *m, session *on, const plan *planned, const sampling *rule,
                       harvest *taken);

// One checked run that is no sample. Returns its time, by the clock that the point would use.
int64_t measurement_probe(measurement *m);

// Samples until the point has the share of the default budget that is due by this round, from 1 to
// ROUNDS - 1. The outcome has the figures so far.
outcome measurement_visit(measurement *m, int64_t round);

// Takes the remaining samples, and gives the figures of all.
outcome measurement_finish(measurement *m);

// Checks the outputs once more, as they are now.
void measurement_recheck(measurement *m);

// Releases the point's resources, and returns `so_far` unless something has failed since.
outcome measurement_end(measurement *m, const outcome *so_far);
