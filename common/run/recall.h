// From the rows of a resumed file back to the points that made them. A search needs this way round,
// since its sweep may be too large to go through.
#pragma once

#include "run/supervisor.h"

typedef struct {
    choice chosen;
    figure measured; // has no value where the row is not ok
} recalled_row;

// The caller frees `items`, which are in the file's order.
typedef struct {
    recalled_row *items;
    size_t count;
} recalled_rows;

// The rows that stand for points of this job. There are none without --resume.
recalled_rows recall_rows(supervisor *all, const job *j);
