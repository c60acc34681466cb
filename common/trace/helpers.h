// The functions and variables that programs share. They stand in helpers.txt.
#pragma once

#include "trace/trace.h"

// Adds those that `code` needs, and no others, of which a compiler would warn.
void add_helpers(const trace *self, text *out, const char *code);
