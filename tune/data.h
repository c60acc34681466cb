// The data that an argument describes, made for a device or for a standalone program.
#pragma once

#include "case/argument.h"
#include "trace/trace.h"

typedef struct {
    const argument *of;
    const filling *with; // its input, or what it expects
    uint32_t seed;
    int64_t bytes;
    trace *record; // for filled_pattern: hears of a file that can no longer be read
} filled;

// Writes the `bytes` bytes that stand at `position`, a multiple of 16. False if the file can no
// longer be read.
bool filled_write(const filled *data, int64_t position, int64_t bytes, void *memory);

// It borrows `data`. What has no short formula in C, such as a file, goes into a data file.
pattern filled_pattern(const filled *data);

// Two values as unlike as the input allows: no sum, product, least or greatest is blind to both.
uint64_t input_extreme(const argument *a, bool high);
