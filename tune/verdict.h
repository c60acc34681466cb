// Judges what the first run of a point left in its outputs: against what --arg expects, and
// else against the answers of its problem.
#pragma once

#include "tune/binding.h"
#include "tune/standards.h"

// What a point's outputs are held against.
typedef struct {
    snapshot outputs[MOST_ARGUMENTS]; // for those that are watched
    entry origin; // of those with nothing expected; its key is 0 if there are none
} right_answer;

// `found` has the watched arguments, before the audit. Fills those outputs of `right` that --arg
// gives.
void verdict_by_expectation(const binding *b, trial *t, const snapshot *found, right_answer *right);

// The same after the audit, for the other outputs. A point that is the first to write all that it
// does becomes the answer, and is noted `unverified`. Returns whether it has just done so.
bool verdict_by_standards(const binding *b, trial *t, standards *known, const snapshot *found,
                          right_answer *right);

// Turns the trial `wrong` if a later run's output is not the right one.
void verdict_on_sample(const binding *b, trial *t, size_t index, const snapshot *found,
                       const right_answer *right);
// Turns it `wrong` for one scalar.
void verdict_on_scalar(const binding *b, trial *t, size_t index, int64_t at, uint64_t found,
                       const right_answer *right);
