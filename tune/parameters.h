// Checks that the arguments are the ones that a kernel declares, as far as the driver tells.
#pragma once

#include "opencl/kernel.h"
#include "tune/cases.h"

// A mismatch is an error that explains itself. A 3-vector in the declaration makes one of the
// argument, whose fourth lanes then do not count. `options` are those that built `k`.
void parameters_check(scope *s, const kernel *k, const kernel_case *c, const char *options,
                      argument *arguments, size_t count);
