// Turns the fields of a CSV record into a result, going by the header above it.
#pragma once

#include "formats/records.h"
#include "record/result.h"

// Starts as {0}. The owner calls decoder_free.
typedef struct {
    int position[COLUMN_COUNT]; // of each column among the fields, or -1
    size_t least_fields, most_fields;
    bool is_as_written; // the header has some schema's columns, in order
    // Among COLUMNS.
    size_t status_column, schema_column, bandwidth_column, figure_column, unit_column, power_column;
    char separator;
    // The decimal marks seen under this header, or 0. They are kept apart because a spreadsheet
    // leaves a foreign decimal as text while it formats the whole numbers beside it.
    char whole_mark, rate_mark;
    text cleaned[COLUMN_COUNT];
    text doubt; // about the last row, which was read all the same
} decoder;

// The column that a header's field names, in any letter case and with spaces for underscores.
const column *column_for_heading(const char *heading);

// The status that a field names, in any letter case, or STATUS_COUNT.
row_status status_named(const char *field);

// Takes a new header. False, with the cause, when it repeats a column or lacks one of `needed`.
bool decoder_start(decoder *d, const record *header, char separator, const char *needed,
                   text *cause);

// Fills `row`, whose strings last as long as `source` and until the next call. False, with the
// cause, when the record is no sound row.
bool decoder_row(decoder *d, const record *source, result *row, text *cause);

void decoder_free(decoder *d);
