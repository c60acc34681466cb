// Sorts measurements into groups, and the groups into the order in which they were made. Names each
// by as few of its traits as tell it from the others.
#pragma once

#include "compare/model.h"

void find_groups(comparison *c);
