// Decides which groups are set against which.
#pragma once

#include "compare/model.h"

// Ends the program, after a message, when the baseline is unclear.
void choose_baselines(comparison *c);

// Whether a group was measured along with the baselines and in no later run.
bool group_has_vanished(const comparison *c, size_t g);
