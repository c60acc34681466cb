// One typed value, and how it is spelled in a table.
#pragma once

#include "base/text.h"

typedef enum {
    CELL_TEXT,
    CELL_STATUS, // only as a column's kind: its cells are text
    CELL_RATE,
    CELL_COUNT,
    CELL_BYTES,
    CELL_NS,
    CELL_LOCAL, // a work-group size: 0 reads "auto"
} cell_kind;

typedef struct {
    cell_kind kind;
    bool is_figure; // text that a table aligns as a number
    union {
        const char *string; // borrowed
        double rate;        // NAN when empty
        int64_t count;      // ABSENT when empty
    };
} cell;

cell text_cell(const char *string);
cell rate_cell(double rate);
cell count_cell(cell_kind kind, int64_t count);
bool cell_is_empty(cell value);
bool cell_is_numeric(cell value);

// Adds the value on one line, with its unit.
void cell_add_readable(text *out, cell value);
