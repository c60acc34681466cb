// A stream cut into CSV records by libcsv, with the line numbers and limits that libcsv lacks.
#pragma once

#include <stdio.h>

#include "base/text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MOST_RECORD_BYTES (16 * MIB) // several times the longest command line
#define MOST_FILE_BYTES (4 * GIB)

typedef enum {
    QUOTES_GOOD,
    QUOTES_STRAY,    // a quote in the middle of a field
    QUOTES_UNCLOSED, // the text ended inside quotes
} quoting;

// Valid until the next call on its source. With bad quoting, the fields before the fault.
typedef struct {
    int64_t line; // where the record starts, from 1
    quoting quotes;
    size_t count;
    const char *const *fields;
    const char *text; // as in the file, but with line feeds and no byte-order mark
} record;

typedef struct record_source record_source;

// Borrows both arguments. A failure to read, or input past a limit, is described in `problem`.
record_source *records_open(FILE *stream, text *problem);
void records_close(record_source *source);

// The next record, or NULL at the end and after a problem.
const record *records_next(record_source *source, char separator);

// The lines of the current record, cut at another separator. Reads nothing.
const record *records_recut(record_source *source, char separator);

// Reads on to the end of a record that records_recut left inside quotes. NULL after a problem.
const record *records_complete(record_source *source);

const char *after_byte_order_marks(const char *line);

// Where the current record starts, also after a problem.
int64_t records_line(const record_source *source);
