// The majority rule. Where no answer is trusted, a problem has a winner only if most of its points
// give the first one's answer, and none writes all of that and more. The others are then `wrong`.
// Otherwise all are `disputed`.
#pragma once

#include "case/instance.h"
#include "sweep/referee.h"

// Borrows both. Only a case that `is_alone` gets hints at likely mistakes, since options go to all.
referee *referee_for(const kernel_case *c, const sweep *of, bool is_alone);
