// What an earlier run already put into the output file.
#pragma once

#include "options/settings.h"
#include "record/result.h"
#include "summary/findings.h"
#include "sweep/plan.h"

// The detail of a point that was never tried, and that --resume therefore runs.
#define GIVEN_UP "the device was given up after three timeouts in a row"

typedef struct {
    uint64_t key;
    uint32_t sequence; // among the file's rows
    row_status status;
    bool unverified;
    findings *resumed_for; // set once it has spared a point from being run
} earlier_row;

// Starts as {0}, which knows no row. Takes 32 bytes for each row of the file.
typedef struct {
    earlier_row *rows;
    size_t count;
    const settings *settings; // borrowed
    text params;              // of the row being read
} earlier_rows;

// Ends the program when the file cannot be read.
void earlier_rows_load(earlier_rows *earlier, const char *path, const settings *s);

// The file's row for this point, device, driver, label and repeat, or NULL. Of several, it
// is the last that was not skipped.
earlier_row *earlier_rows_find(const earlier_rows *earlier, const result *row);

// Whether `found`, which may be NULL, spares its point from being run. A point that cannot run is
// never retried.
bool earlier_row_stands(const earlier_row *found, const plan *planned, bool retry_failed);

// Reads the file again, and visits each row that has the status which counts for its point.
typedef void (*earlier_visitor)(const result *row, const earlier_row *entry, void *context);
void earlier_rows_reread(earlier_rows *earlier, const char *path, earlier_visitor visit,
                         void *context);

// Reads the file again, and adds the rows that were resumed to their findings.
void earlier_rows_recall(earlier_rows *earlier, const char *path);

void earlier_rows_free(earlier_rows *earlier);
