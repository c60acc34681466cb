// How far the memories of two runs lie apart.
#pragma once

#include "checker/runner.h"

typedef enum { GAP_NONE, GAP_ROUNDING, GAP_WIDE } gap_width;

// The owner calls text_free on `words`.
typedef struct {
    gap_width width;
    size_t memory;  // the first with that width
    bool has_basis; // something was expected of an output
    text words;     // how many values differ, and the two that differ most
} run_gap;

// Holds what `found` left against what the case expects.
run_gap gap_to_case(run *found, const tolerance *allowed);
// And against what another run of the same case left, whose true_layout then counts.
run_gap gap_to_run(const run *found, const run *standard, const tolerance *allowed);

// The value of a scalar of any kind.
double number_of(const scalar_type *type, uint64_t bits);

// A recording shows no type for bytes that a faulty launch left alone. A sound run does.
layout true_layout(const remains *m, const tolerance *allowed);
