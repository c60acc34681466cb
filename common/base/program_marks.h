// A program travels as one text, which is hashed, cached and handed to builders. These marks in it
// say that it is not one source.
#pragma once

#include <string.h>

#include "base/base.h"

// Starts a unit that is compiled by itself. Its own options follow, to the end of the line.
#define UNIT_MARK "\f//unit "
// Hexadecimal digits follow, which are a driver's binary.
#define BINARY_MARK "\f//binary "

static inline bool program_is_one_source(const char *program) {
    return !strstr(program, UNIT_MARK) && !strstr(program, BINARY_MARK);
}
