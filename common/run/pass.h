// Takes the points that a strategy chooses through one device's worker, a row at a time. Whoever
// opens a pass sees to the device's turn (turns.h), so two passes can alternate within one turn.
#pragma once

#include "run/drift.h"
#include "run/rounds.h"
#include "run/supervisor.h"

typedef struct pass pass;
struct pass {
    supervisor *all;
    job *job;
    strategy *order;
    // Optional, and set after pass_open. Each point that is ok then stays set up while this runs,
    // which must call pass_release.
    void (*while_kept)(pass *p, const plan *planned);

    worker_link link;
    builders builders;
    waiting_point *queue; // chosen; those from `next` on have no row yet
    size_t queued, next;
    drift_watch watch;
};

// Takes over the strategy. The pass must not move while it is open.
void pass_open(pass *p, supervisor *all, job *j, strategy *order);

// Lets the pass compile ahead, as far as the settings allow.
void pass_allow_builders(pass *p);

// Gives the next point its row. False when the strategy has none left, or the run must stop.
bool pass_step(pass *p);

// Checks the kept point again and lets go of it. False if that failed, which gives a second row.
bool pass_release(pass *p, const plan *planned);

void pass_close(pass *p);
