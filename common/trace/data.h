// How a standalone program gets a pattern's data: from a formula, a list of words or a file.
#pragma once

#include "patterns/pattern.h"
#include "patterns/spelling.h"

// Defines a function for the first `bytes` bytes of a pattern, and returns its name.
const char *spell_pattern(spelling *self, const pattern *data, int64_t bytes);
