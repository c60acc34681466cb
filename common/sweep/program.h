// The OpenCL program of a planned point, known without a device.
#pragma once

#include "sweep/plan.h"

// False for a point that is skipped, runs on the host or has no kernel of its own.
bool plan_has_program(const plan *planned);

// Adds its source, and the options that it is built with.
void plan_add_program(const plan *planned, text *source, text *options);
