// Sorts measurements into groups, and the groups into the order in which they were made.
#pragma once

#include "compare/model.h"

void find_groups(comparison *c);
