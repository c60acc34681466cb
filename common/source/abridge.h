// Shortens a built-in kernel for a reader, leaving what the compiler sees as it was.
#pragma once

#include "base/text.h"

// Adds `source` without comments, the branches that the preprocessor would skip, and the macros,
// types and functions that nothing uses. The prelude's VECTOR and JOIN are written out.
void abridge_kernel(text *out, const char *source);
