// What a case needs and moves, or why it cannot run.
#pragma once

#include "sweep/plan.h"
#include "tune/cases.h"

void plan_case(plan *out, const user_program *program, kernel_case c);
