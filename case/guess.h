// Tells what a buffer holds when its kernel does not: OpenCV passes every matrix as `uchar *`, and
// a typedef hides any type. The type decides what counts as rounding.
#pragma once

#include "case/types.h"

// Looks at what the launch changed, or at all that is not zero when `before` is NULL. Gives float,
// double, short, ushort or else uchar.
const scalar_type *guess_type(const uint8_t *before, const uint8_t *after, int64_t bytes);
