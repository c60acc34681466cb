// The steps of a user's kernel in a rehearsal (measure/rehearsal.h). The program holds the outputs
// against what --arg expects, else against the reference, which it runs first, and else against
// its own first run.
#pragma once

#include "tune/binding.h"

// Starts as {0}. The trial's scope owns all that it holds.
typedef struct {
    binding bound, standard;
    bool has_standard;
    region right[MOST_ARGUMENTS]; // the host's copy of each output's right answer
} replica;

void replica_begin(replica *self, trial *t, const user_program *program);
void replica_check(const replica *self, trial *t);
