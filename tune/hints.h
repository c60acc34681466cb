// Likely mistakes in a user's command line that only the kernel's author can be sure of.
#pragma once

#include "summary/findings.h"
#include "tune/program.h"

// Warns on standard error, before anything runs, of a list of shapes that may not be meant so.
void warn_of_mixed_shapes(const user_program *program);

// Adds a line for each of the others to the summary.
void add_hints(const user_program *program, const findings *found, text *out);
