// The file of --row, which tells a failure, and stands in for a device that is not here.
#pragma once

#include "sweep/benchmark.h"

// Starts as {0}. The owner calls given_row_free.
typedef struct {
    int64_t count;
    device_info device; // as far as a row tells
    text failure;       // its `detail`, if it failed
    text params;
} given_row;

// Ends the program unless the file has just one row.
void given_row_read(given_row *out, const char *path);
void given_row_free(given_row *self);
