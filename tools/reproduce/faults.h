// The distinct failures of a set of rows.
#pragma once

#include "dataset/dataset.h"

// Points that fail alike, and differ only in numbers.
typedef struct {
    const measurement *smallest;
    size_t points;
} fault;

// In order of first sight. The caller frees the array.
fault *find_faults(const dataset *data, size_t *count);
