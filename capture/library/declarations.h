// The types and names of a kernel's parameters.
#pragma once

#include "library/kernels.h"

// Fills in `declared` of the call's arguments, as far as the driver tells. Most tell only of a
// program that was built to be asked, so the library may build its own copy, once for each recipe.
// Only one thread may be in here.
void declarations_find(call_note *call, cl_kernel kernel, const kernel_note *note,
                       cl_device_id device);
