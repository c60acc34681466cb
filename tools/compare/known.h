// --known: the points that failed in an earlier result file.
#pragma once

#include "base/numbering.h"
#include "record/result.h"

// Starts as {0}, which knows of no failure.
typedef struct {
    numbering facts; // hashes: of a device's name, of a failed point, and of both together
} known_failures;

// Ends the program, after a message, if the file cannot be read.
void known_failures_load(known_failures *known, const char *path);
void known_failures_free(known_failures *known);

// Whether the point failed, or else was skipped, on a device of this name or, if the file has none,
// on any.
bool is_known_to_fail(const known_failures *known, const result *row, bool by_skipping);
