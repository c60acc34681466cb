// Names each group by as few of its traits as tell it from the others.
#pragma once

#include "compare/model.h"

void name_groups(comparison *c);
