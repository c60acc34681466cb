// Whether an output is within the tolerance of what it should be, and whether that says anything.
#pragma once

#include "tune/snapshot.h"

typedef enum {
    BY_VALUES,  // blanks hold values like any other, and only the common length counts
    BY_CHANGES, // a blank matters if the other's value is not close to it
    BY_WRITES,  // every blank matters
} comparing;

// Each is the offset of the first such scalar, or ABSENT.
typedef struct {
    int64_t conflict;        // both wrote it, and their values are not close
    int64_t missing;         // only `expected` wrote it
    int64_t surplus;         // only `found` did
    double needed_tolerance; // for there to be no conflict
} difference;

// Finds the scales of `expected` if it needs them.
difference compare_snapshots(snapshot *expected, const snapshot *found, comparing how,
                             const tolerance *allowed);

// What --tolerance comes to for reals of this type.
double relative_tolerance(const tolerance *allowed, const scalar_type *type);

// The tolerance below which the values would fail if each stood `shift_bytes` too early. It is
// INFINITY where they fail anyway, and 0 where they are all the same but for rounding.
double tolerance_for_shift(snapshot *right, int64_t shift_bytes, const tolerance *allowed);

// Whether an output of zeros would pass.
bool zeros_pass(snapshot *right, const tolerance *allowed);
