// What a dataset keeps of each row, shared by its loading (dataset.c) and pooling (pool.c).
#pragma once

#include "dataset/dataset.h"

enum { TIMING_COUNT = 12 };

struct repeat {
    const repeat *previous; // of the same measurement
    size_t sequence;        // among all rows
    int64_t number, started;
    uint64_t run; // hash of run_id; 0 when it is empty
    row_status status;
    bool unverified;
    figure figure;
    double gb_per_s;               // a column of its own, which a row in another unit may have too
    int64_t timings[TIMING_COUNT]; // median_ns first
};

void repeat_take_figures(repeat *r, const result *row);

// Fills in what `m` derives from its repeats. Returns how many were copies of another.
size_t measurement_pool(measurement *m, arena *memory);
