// The repeats of one point, pooled into a measurement.
#pragma once

#include "record/figure.h"
#include "record/store.h"

// What is kept of each row.
typedef struct kept_row kept_row;

// Holds the rows of any number of measurements. Starts as {0}; the owner frees `memory`.
typedef struct {
    arena memory;
    size_t rows;
    result last_kept;
} repeat_store;

// All rows of one point on one device. Starts as {0}.
typedef struct {
    // The first repeat, with the median figure, gb_per_s and median_ns and the notes of all. If any
    // repeat failed and no later run made that good, it is the failed row instead.
    result row;
    result *failure;   // a failed row, even one that was made good; or NULL
    bool ends_skipped; // its newest row is, whatever came before
    size_t repeats;    // that were ok
    size_t failures;
    const double *speeds; // of the ok repeats, by their number, as multiples of the pooled speed
    // As shares of a repeat's time, or 0: the standard deviation of its samples, and the standard
    // error of their median.
    double scatter, sampling_error;
    uint64_t turns;  // equal where the ok repeats have the same runs and numbers; 0 without run_id
    size_t file;     // among the input's files
    size_t section;  // how many headers came before it, in all files
    int64_t started; // sorts by time; 0 when the date is missing or ambiguous
    const kept_row *last_repeat;
} measurement;

void measurement_add(measurement *m, const result *row, repeat_store *store);

// After the last row, fills in what `m` derives from its repeats. Returns how many were copies of
// another.
size_t measurement_pool(measurement *m, arena *memory);

// The pooled measurement of the fewest of `m`'s newest runs that have `least` ok repeats between
// them. NULL if that takes them all.
const measurement *measurement_of_newest(const measurement *m, size_t least, arena *memory);

// m->row with the median of every other timing too.
result measurement_row(const measurement *m);

// Whether it is ok and has a time or a rate.
bool measurement_has_figure(const measurement *m);
