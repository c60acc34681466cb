// The steps of a user's kernel in a rehearsal (measure/rehearsal.h). The program holds the outputs
// against what they expect, else against the reference, which it runs first, and else against its
// own first run.
#pragma once

#include "tune/binding.h"

// Starts as {0}. The trial's scope owns all that it holds.
typedef struct {
    binding bound, standard;
    bool has_standard;
    region *right; // for each operand, the host's copy of its right answer
} replica;

void replica_begin(replica *self, trial *t, const instance *which);
void replica_check(const replica *self, trial *t);
