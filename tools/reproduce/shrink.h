// Finds how often a failure comes, and the smallest point that still has it.
#pragma once

#include "reproduce/probe.h"

typedef struct {
    int64_t failures, runs; // that were seen
    bool is_occasional;
    int64_t samples; // enough for a try to fail
} frequency;

// Tries the point with ever more runs, until it fails each time or there is no time for more.
// `row` gets the latest failed row.
frequency find_frequency(probing *self, const invocation *point, result *row);

// Lowers one number of `point` after another while the failure stays. `row` gets the row of the
// smallest, and `story` sentences on what was lowered and where the failure ends.
void shrink(probing *self, invocation *point, int64_t samples, result *row, text *story);
