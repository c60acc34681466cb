// Whether a mapping is the device's own memory or a copy of it.
#pragma once

#include "opencl/buffer.h"

// Uses only calls whose behaviour OpenCL defines, and leaves the range's contents undefined.
bool maps_in_place(scope *s, span range);
