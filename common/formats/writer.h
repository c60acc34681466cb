// Cells and results as lines of CSV or of JSON.
#pragma once

#include "record/result.h"

typedef enum {
    CSV_COMMAS,
    CSV_SEMICOLONS,  // with decimal commas
    CSV_FOR_SCRIPTS, // commas, with no apostrophe before the likes of -0.5f; a lone cell is bare
} csv_dialect;

// Adds one CSV line. Text must already be clean (see text_add_clean).
void cells_add_csv(text *out, const cell *cells, size_t count, csv_dialect dialect);

// Whether the writer puts an apostrophe before `string`. It does so for text that a spreadsheet
// would run, and for such text behind apostrophes, so that taking one off always undoes it.
bool needs_apostrophe(const char *string);

// The header line and a row's line, as a result file holds them.
void result_add_header(text *out, csv_dialect dialect);
void result_add_row(text *out, const result *row, csv_dialect dialect);

// Adds one line with a JSON object. A number has the digits that it has in a CSV.
void cells_add_json(text *out, const string_list *names, const cell *cells);

// For a file that is about to get CSV: says so if its name promises JSON or a workbook.
void warn_if_not_named_csv(const char *path);
