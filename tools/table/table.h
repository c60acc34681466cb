// A table held in memory, so that one piece of code can fill it for a terminal, a CSV or a report.
#pragma once

#include "formats/sheet.h"
#include "record/store.h"

// Starts as {0}. Add the headings, then the cells row by row. It owns copies of their text.
typedef struct {
    string_list headings;
    cell *cells;
    size_t cell_count;
    arena strings;
} table;

// Adds headings that are separated by commas.
void table_add_headings(table *t, const char *headings);
void table_add(table *t, cell value);
// Adds the text and empties it for the next cell.
void table_take(table *t, text *value);
// The same for text that is aligned as a number is: "12.3 GB/s".
void table_take_figure(table *t, text *value);

size_t table_rows(const table *t);
cell table_cell(const table *t, size_t row, size_t at);
// Whether the column is aligned to the right.
bool table_is_numeric(const table *t, size_t at);

void table_drop_empty_columns(table *t);
// Keeps the columns with these headings, in that order. Ends the program if one is not there.
void table_choose_columns(table *t, const string_list *headings);

// Terminal columns that it takes as a table.
size_t table_width(const table *t);

// These print on standard output, and end the program if that fails. The sheet is for output that
// is too long to hold.
sheet *stdout_sheet_open(const sheet_style *style, const string_list *headings);
void stdout_sheet_close(sheet *out);
void table_print(const table *t, const sheet_style *style);
void table_free(table *t);
