// Takes one planned point through set-up, warm-up, sampling and verification.
#pragma once

#include "measure/sampling.h"
#include "measure/trial.h"

typedef struct {
    trial t;
    const plan *planned; // borrowed
    const variant *steps;
    void *state;
    sample *samples;
    size_t count;
    bool events_sound;
    int64_t first_ns;
} measurement;

// Measures the point. Its resources stay until measurement_end.
outcome measurement_run(measurement *m, session *on, const plan *planned, const sampling *rule);

// Checks the outputs once more, as they are now.
void measurement_recheck(measurement *m);

// Releases the point's resources, and returns `so_far` unless something has failed since.
outcome measurement_end(measurement *m, const outcome *so_far);
