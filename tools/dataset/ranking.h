// The fastest measurements of each group.
#pragma once

#include "dataset/dataset.h"

typedef struct {
    const measurement *best;      // has a figure
    const measurement *leader;    // the first of its group
    const measurement *automatic; // the fastest that left the local size to the driver, or NULL
    const string_list *by;        // what it was grouped by
    size_t place;                 // in its group, from 1
} winner;

// The caller frees `items`, which point into the dataset.
typedef struct {
    winner *items;
    size_t count;
    size_t groups;
    size_t groups_without; // in which nothing was ok
} ranking;

// Equal for rows that have one winner: of one device, and of one problem or one work and size.
uint64_t contest_hash(const result *row);

// The `top` fastest of each group, sorted. Groups by the names in `by` or, if there are none, by
// contest_hash.
ranking rank(const dataset *data, const string_list *by, size_t top);

// The speed of the driver's choice as a share of this one's, or NAN.
double winner_auto_ratio(const winner *w);
// Adds how `m` (optional) stands to the group's leader: "12% behind", "is best", or nothing.
void add_gap(text *out, const winner *w, const measurement *m);
