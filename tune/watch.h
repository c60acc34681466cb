// Shows cheaply that one run did its work: a few scalars of each output are seen to hold something
// else before it, and the right value after it.
#pragma once

#include "tune/binding.h"

enum { SPOT_CHOICES = 32, SPOTS_A_RUN = 4 };

typedef struct {
    int64_t index;
    unsigned char before[8], after[8]; // what it must hold
    unsigned char seen[8];
} spot;

// One output's. It must outlast the scope, for commands that fail to end.
typedef struct {
    spot choices[SPOT_CHOICES]; // from the first scalar that the kernel writes to the last
    size_t count, turn;
} watch;

// Chooses among the scalars that are written in `found`. `right` has their values.
void watch_choose(watch *out, const binding *b, trial *t, size_t index, const snapshot *found,
                  const snapshot *right);

// Before a run, once the output has been restored. Turns the trial `wrong` if it has not.
void watch_prepare(watch *self, const binding *b, trial *t, size_t index);

// After it. Returns a spot that is not right, or NULL.
const spot *watch_check(watch *self, const binding *b, trial *t, size_t index);
