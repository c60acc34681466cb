// Programs that are not one source: see base/program_marks.h.
#pragma once

#include "opencl/scope.h"

// Both return what the caller releases, or NULL if the scope has failed.

// A device that refuses the binary skips the point.
cl_program program_from_binary(scope *s, const char *marked);

// Unless `code` becomes CL_SUCCESS, the result is the program whose log says why.
cl_program program_from_units(scope *s, const char *marked, const char *options, cl_int *code);
