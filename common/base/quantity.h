// Counts, sizes and shares as users type them.
#pragma once

#include "base/text.h"

// Reads all of `string` as a whole number: 4096, 0x1000, 4K, 4 KiB, 4.096KB, -1. False on anything
// else, on a fraction left over, and on overflow.
bool number_parse(const char *string, int64_t *value);

// Adds the shortest exact spelling that number_parse reads back: 64M, 1001.
void number_add_exact(text *out, int64_t value);

// Reads all of `string` as a share with its sign: 90%, 12.5%.
bool percent_parse(const char *string, double *percent);
