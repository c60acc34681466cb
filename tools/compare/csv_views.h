// A comparison as tables for programs. The caller frees each.
#pragma once

#include "compare/model.h"
#include "table/table.h"

// What the long form has beyond the columns of a result file.
#define LONG_EXTRAS                                                                                \
    "group baseline ratio verdict repeats failed_points size_class file ratio_low ratio_high "     \
    "repeats_needed cause"

// A row for each line and group. `columns` may be empty, for the usual ones.
table long_view(const comparison *c, const string_list *columns);
// A row for each line, with a column of figures for each group.
table wide_view(const comparison *c);
