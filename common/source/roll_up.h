// An unrolled line of a kernel in a few lines of macros, for a reader.
#pragma once

#include "base/text.h"

// Adds to the kernel in `out` what the preprocessor turns into `line` once for each STEP from
// `first` up to `end`, with `base` before each number. The line must be indented.
void add_rolled_up(text *out, const char *line, const char *base, int64_t first, int64_t end);
