// The steps of measuring a user's kernel. The first run is examined in full, and every
// later one must give what that was held against.
#pragma once

#include "tune/verdict.h"
#include "tune/watch.h"

// Starts as {0}. The trial's scope owns all that it holds.
typedef struct {
    binding bound;
    right_answer right;
    watch watches[MOST_ARGUMENTS];
    bool examined;
    bool reads_outputs; // so all their poison must be renewed for each run
} examination;

// Builds and binds the point. First runs its reference, if that has not given its answer yet.
void examination_begin(examination *e, trial *t, const user_program *program);

// Before and after each run. Unless t->checks_whole, only spots are poisoned and checked.
void examination_prepare(examination *e, trial *t);
void examination_check(examination *e, trial *t);
