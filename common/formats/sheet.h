// Rows of cells on a stream, as an aligned table, CSV or JSON Lines. All standard output goes
// through here.
#pragma once

#include <stdio.h>

#include "cli/options.h"
#include "record/cell.h"

typedef enum {
    FORMAT_DEFAULT,
    FORMAT_TABLE,
    FORMAT_CSV,
    FORMAT_CSV_SEMICOLON,
    FORMAT_JSONL
} sheet_format;

// What --format, --columns and --no-header asked for. Starts as {0}.
typedef struct {
    sheet_format format;
    string_list columns;
    bool no_header;
} sheet_style;

// The three entries of an option table that fill a sheet_style.
// clang-format off
#define SHEET_OPTIONS(style) \
    {"format", 0, "FORMAT", "table, csv, csv-semicolon or jsonl. Default: a table on a terminal, else csv.", \
     option_format, &(style)->format, .choices = "table csv csv-semicolon jsonl"}, \
    SHEET_COLUMN_OPTIONS(style)
#define SHEET_COLUMN_OPTIONS(style) \
    {"columns", 0, "LIST", "Print only these columns. A name from params counts as a column.", \
     option_words, &(style)->columns}, \
    {"no-header", 0, NULL, "Leave out the header line.", option_flag, &(style)->no_header}
// clang-format on
bool option_format(const option *self, const char *value, text *problem);

bool sheet_is_table(const sheet_style *style, FILE *stream);

typedef struct {
    const char *heading;
    // A table whose columns all have a width prints each row at once; negative aligns left.
    // With a width of 0, rows wait for sheet_close, which fits the columns to them and to a
    // terminal.
    int width;
} sheet_column;

typedef struct sheet sheet;

// Copies `columns`. Choosing them by style->columns is the caller's job.
sheet *sheet_open(FILE *stream, const sheet_style *style, const sheet_column *columns,
                  size_t count);
void sheet_row(sheet *s, const cell *cells);
// Prints what is waiting and frees the sheet. False when the stream has failed, with errno.
bool sheet_close(sheet *s);
