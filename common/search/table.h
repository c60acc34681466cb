// Turns a table of values into positions, which is all that a search sees of them.
#pragma once

#include "record/cell.h"

typedef struct {
    size_t rows, columns; // there is at least one row
    // A cell's text must last until the next call.
    cell (*value)(void *context, size_t row, size_t at);
    void *context;
} value_table;

// A column that varies gives a dimension, and one of shapes such as 16x8 gives one for each side.
// Returns the positions of one row after the other, which the caller frees.
int64_t *table_positions(const value_table *values, size_t *dimensions);
