// The fastest measurement of each group.
#pragma once

#include "dataset/dataset.h"

typedef struct {
    const measurement *best;      // has a figure
    const measurement *automatic; // the fastest that left the local size to the driver, or NULL
    const string_list *by;        // what it was grouped by
} winner;

// The caller frees `items`, which point into the dataset.
typedef struct {
    winner *items;
    size_t count;
    size_t groups_without; // in which nothing was ok
} ranking;

// Groups by the names in `by` or, if there are none, by device, work and size. Sorted likewise.
ranking rank(const dataset *data, const string_list *by);

// The speed of the driver's choice as a share of the best, or NAN.
double winner_auto_ratio(const winner *w);
// Adds it in words: "12% behind", "is best", or nothing.
void add_auto_gap(text *out, const winner *w);
