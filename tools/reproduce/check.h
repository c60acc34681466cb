// Builds a reproducer with the C compiler, and runs it.
#pragma once

#include "base/text.h"

// Adds sentences that say whether it fails too, or why that is not known. The executable stands in
// `folder` for the while.
void check_program(text *story, const char *folder, const text *program, const char *device_name,
                   int64_t patience_ns);
