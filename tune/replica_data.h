// What --arg puts into a buffer, as a pattern that a standalone program can generate.
#pragma once

#include "trace/trace.h"
#include "tune/filling.h"

typedef struct {
    const filling *with;
    const scalar_type *type;
    uint32_t seed;
    int64_t bytes;
    trace *record; // hears of a file that can no longer be read
} filled;

// It borrows `data`. A file, and halves that count or come from a range, go into a data file.
pattern filled_pattern(const filled *data);
