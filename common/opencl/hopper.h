// Hopper's own instructions need the PTX target sm_90a, which no build option gives. So a kernel
// has them in comments, and must be right without them. Its binary, which is PTX as text, is then
// built again for that target, with those comments turned into code.
#pragma once

#include "opencl/scope.h"

// Starts such a comment in inline assembly.
#define HOPPER_ONLY "//clsweep-sm_90a "

// Adds `ptx` as changed for sm_90a. False if it is no PTX for sm_90.
bool add_ptx_for_hopper(text *out, const char *ptx);

// A new program, made from a built one. NULL if the driver refuses any step, which is no failure.
cl_program rebuild_for_hopper(const session *on, cl_program built);
