// A kernel's source as a string of C.
#pragma once

#include "trace/trace.h"

// Defines a variable that holds `source`, unless there is one, and returns its name.
const char *list_source(trace *self, const char *source);
