// One typed value, and how it is spelled in a CSV and in a table.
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

typedef enum {
    CSV_COMMAS,
    CSV_SEMICOLONS, // with decimal commas
} csv_dialect;

// Adds one CSV line. Text must already be clean (see text_add_clean).
void cells_add_csv(text *out, const cell *cells, size_t count, csv_dialect dialect);

// Whether the writer puts an apostrophe before `string`. It does so for text that a spreadsheet
// would run, and for such text behind apostrophes, so that taking one off always undoes it.
bool needs_apostrophe(const char *string);

// Adds the value on one line, with its unit.
void cell_add_readable(text *out, cell value);
