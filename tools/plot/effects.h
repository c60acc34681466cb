// How much each parameter of a tuning matters.
#pragma once

#include "plot/selection.h"

typedef struct {
    char *name;
    double share; // of the variance in the logarithm of the figure, from 0 to 1
} effect;

// The owner calls effects_free.
typedef struct {
    effect *items; // the largest first
    size_t count;
} effects;

// For each axis and name in params that varies among the points: what it explains
// alone, less what as many values would explain by chance (omega squared, of a one-way analysis of
// variance).
// All points must have a figure, and there must be one.
effects effects_of(selection points);
void effects_free(effects *all);
