// When two failed rows show the same thing, and the distinct failures of a set of rows.
#pragma once

#include "dataset/dataset.h"

// Whether `found` has the failure of `sought`, although its point may be smaller.
bool has_same_symptom(const result *sought, const result *found);

// Points that fail alike, and differ only in numbers.
typedef struct {
    const measurement *smallest;
    size_t points;
} fault;

// In order of first sight. The caller frees the array.
fault *find_faults(const dataset *data, size_t *count);
