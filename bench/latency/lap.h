// One quick pass over a working set, so that the caches hold what they would after a whole lap.
#pragma once

#include "measure/trial.h"

// A linear congruential generator whose period is full for every power of two (Numerical Recipes).
#define CYCLE_FACTOR 1664525U
#define CYCLE_ADDEND 1013904223U

// The order of the lines: from 0 on, each is the last times `factor` plus `addend`, modulo the
// power of two that holds them all. Numbers beyond the last line are passed over.
typedef struct {
    uint32_t origin; // the buffer's line at which the set starts
    uint32_t line_count, line_words;
    uint32_t factor, addend;
} line_order;

// The kernel, from the program of t->kernel.
kernel lap_prepare(trial *t, const buffer *lines);
// Returns when the lap has ended.
void lap_run(trial *t, const kernel *lap, line_order order);
