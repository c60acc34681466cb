// What a buffer holds at the start, or should hold at the end, as --arg describes it.
#pragma once

#include "tune/datafile.h"

typedef enum {
    FILL_ANYTHING, // nothing was said: random as an input, and unknown as an output
    FILL_RANGE,    // random from `low` to `high`
    FILL_COUNTING,
    FILL_VALUES, // over and over
    FILL_FILE,
} filling_kind;

// Starts as {0}. The owner calls filling_free.
typedef struct {
    filling_kind kind;
    uint64_t low, high;
    text values;
    data_file *file;
} filling;

// Reads zeros, count, random, random=LOW..HIGH, values between commas, or @FILE, for a buffer of
// `bytes`. On refusal, `problem` says why.
bool filling_parse(filling *out, const char *typed, element_type type, int64_t bytes,
                   text *problem);
void filling_free(filling *self);

// Writes the `bytes` bytes that stand at `position`, a multiple of 16. False if the file can no
// longer be read.
bool filling_write(const filling *self, const scalar_type *type, uint32_t seed, int64_t position,
                   int64_t bytes, void *memory);

// Two values as unlike as the input allows: no sum, product, least or greatest is blind to both.
uint64_t filling_extreme(const filling *self, const scalar_type *type, bool high);
