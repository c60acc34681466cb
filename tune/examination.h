// The steps of measuring a user's kernel. The first run is examined in full. Each later one must
// leave the same digest, or else pass the same comparison.
#pragma once

#include "tune/audit.h"
#include "tune/verdict.h"

// Starts as {0}. The trial's scope owns all that it holds.
typedef struct {
    binding bound;
    auditor audit;
    right_answer right;
    int answers_file;
    int64_t runs; // that have been checked
} examination;

// Builds and binds the point. First runs its reference, if that has not given its answer yet.
void examination_begin(examination *e, trial *t, const instance *which, int answers_file);

// Before and after each run, and after the last.
void examination_prepare(examination *e, trial *t);
void examination_check(examination *e, trial *t);
void examination_end(examination *e, trial *t);
