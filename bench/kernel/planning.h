// What a case needs and moves, or why it cannot run.
#pragma once

#include "kernel/cases.h"
#include "sweep/plan.h"

void plan_case(plan *out, const user_program *program, kernel_case c);
