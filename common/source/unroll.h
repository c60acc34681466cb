// Turns a kernel file into straight-line OpenCL C for one shape.
#pragma once

#include "sweep/plan.h"

// Adds kernels/prelude.cl, set up for the point, and then `kernel_text`. A line there that ends in
// "// each STEP" is written out `unroll` times, with STEP counting from 0. Past `most_steps`, or
// `max_unroll` if that is set, a loop goes over a body of that many. In a variant that has the
// `store` axis, each such line must end in an assignment, with no space in its target. In a plan
// that is `for_reading`, macros repeat the line instead.
void unroll_kernel(text *out, const char *kernel_text, const plan *planned, bool interleaved,
                   int64_t most_steps);

bool unroll_loops(const point *p, int64_t most_steps);

// Adds the prelude and `kernel_text`, for a kernel that has no shape.
void plain_kernel(text *out, const char *kernel_text, const plan *planned);

// What `most_steps` is for kernels that load. They gain nothing from more, and build much slower.
enum { MOST_LOADING_STEPS = 64 };
