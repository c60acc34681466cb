// Judges what a point left in its outputs: against what they expect, and else against the answers
// of its problem.
#pragma once

#include "tune/answers.h"
#include "tune/binding.h"

// What a point's outputs are held against.
typedef struct {
    snapshot *outputs; // one for each operand; those that are watched have data
    entry origin;      // of those with nothing expected; its key is 0 if there are none
} right_answer;

// Where nothing is trusted, a point's outcome.testimony tells the referee which answer it gave.
enum {
    TESTIMONY_FIRST = 1,                // and so on, in the order of the book
    TESTIMONY_OTHER = MOST_ANSWERS + 1, // one for which the book had no room
    TESTIMONY_EXCEEDS = 1 << 8,         // added for the first answer and more besides
};

// `found` has the watched buffers of the first run. Fills the outputs of `right` that are expected.
void verdict_by_expectation(const binding *b, trial *t, const snapshot *found, right_answer *right);

// The same after the audit, for the other outputs. The first point to come here gives the answer,
// and is noted `unverified`.
void verdict_by_answers(const binding *b, trial *t, answer_book *book, snapshot *found,
                        right_answer *right);

// Fails a point that has passed both, if the tolerance would have let nonsense pass too.
void verdict_on_tolerance(const binding *b, trial *t, right_answer *right);

// Turns the trial `wrong` if a later run's output is not the right one.
void verdict_on_sample(const binding *b, trial *t, size_t index, const snapshot *found,
                       right_answer *right);
