// Takes all the points that a strategy chooses through a pass. It looks ahead, so that builders can
// compile the coming points, or rounds can spread their samples.
#pragma once

#include "run/pass.h"

// Returns when the strategy has no point left, or the run must stop. Closes the strategy.
void course_run(supervisor *all, job *j, strategy *order,
                void (*while_kept)(pass *p, const pending_point *kept));
