// From rows back to the space that they were measured in.
#pragma once

#include "record/result.h"
#include "search/space.h"

// A list with a point for each row, in order. Its dimensions are the axes and the names in params
// that vary among the rows, with each side of a shape such as 16x8 apart. There must be a row.
search_space space_of_rows(const result *const *rows, size_t count);
