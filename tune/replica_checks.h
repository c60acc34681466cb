// How a standalone program compares one of a user's outputs, as scalar_is_close does.
#pragma once

#include "trace/calls.h"
#include "tune/arguments.h"

// Both regions start their variables. Of a sum, only the totals are compared.
void add_comparison(trace *record, const argument *a, region right, region found, double tolerance);
