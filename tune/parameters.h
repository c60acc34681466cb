// Checks that the arguments are the ones that a kernel declares, as far as the driver tells.
#pragma once

#include "case/instance.h"
#include "opencl/kernel.h"

typedef struct {
    const kernel *built;
    const char *name, *source, *options;
    argument *arguments[MOST_ARGUMENTS]; // NULL for `null`
    size_t count;
    bool is_one_of_several; // so it may only read what another launch writes
} kernel_call;

// A mismatch is an error that explains itself. A 3-vector in the declaration makes one of the
// argument, whose fourth lanes then do not count.
void parameters_check(scope *s, const kernel_call *call);
