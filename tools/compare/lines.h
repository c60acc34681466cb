// Decides which measurements of the groups face each other on a line.
#pragma once

#include "compare/model.h"

void match_lines(comparison *c);
