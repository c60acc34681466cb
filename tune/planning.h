// What a point needs and moves, or why it cannot run.
#pragma once

#include "case/instance.h"
#include "sweep/plan.h"

void plan_instance(plan *out, instance which);
