// Likely mistakes in a user's command line that only the kernel's author can be sure of.
#pragma once

#include "kernel/program.h"
#include "summary/findings.h"

// Adds a line for each to the summary.
void add_hints(const user_program *program, const findings *found, text *out);
