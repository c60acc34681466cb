// What an earlier run already put into the output file.
#pragma once

#include "job/job.h"
#include "job/row.h"
#include "search/strategy.h"

typedef struct {
    uint64_t key;
    uint32_t sequence; // among the file's rows
    row_status status;
    failure_kind failure;
    findings *resumed_for; // set once it has spared a point from being run
} earlier_row;

// Starts as {0}, which knows no row. Takes 32 bytes for each row of the file.
typedef struct {
    earlier_row *rows;
    size_t count;
    char *path;
    const settings *settings; // borrowed
    const run_facts *facts;   // borrowed
} earlier_rows;

// Ends the program when the file cannot be read.
void earlier_rows_load(earlier_rows *earlier, const char *path, const settings *s,
                       const run_facts *facts);

// The file's row for this point, device, driver, label and repeat, or NULL. Of several, it
// is the last that was not skipped.
earlier_row *earlier_rows_find(const earlier_rows *earlier, const result *row);

// The same, if it spares the point from being run. A point that cannot run is never retried, and
// one that was disputed always is.
earlier_row *earlier_row_stands(const earlier_rows *earlier, const result *row,
                                const plan *planned);

// Reads the file again, and adds the rows that were resumed to their findings.
void earlier_rows_add_findings(earlier_rows *earlier);

typedef struct {
    choice chosen;
    figure measured; // has no value where the row is not ok
    row_status status;
    failure_kind failure;
} recalled_row;

// The caller frees `items`, which are in the file's order.
typedef struct {
    recalled_row *items;
    size_t count;
} recalled_rows;

// Goes from the file's rows back to the points of this job that made them. A search needs this way
// round, since its sweep may be too large to go through.
recalled_rows earlier_rows_recall(earlier_rows *earlier, const job *j);

void earlier_rows_free(earlier_rows *earlier);
