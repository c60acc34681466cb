// What an earlier run already put into the output file.
#pragma once

#include "results/result.h"

// Starts as {0}, which knows no row. Takes 16 bytes for each row of the file.
typedef struct {
    struct earlier_row {
        uint64_t key;
        row_status status;
    } * rows;
    size_t count, capacity;
} earlier_rows;

// Ends the program when the file cannot be read.
void earlier_rows_load(earlier_rows *earlier, const char *path);

// Whether the file has this row's point for the same device, driver, label and repeat. A point
// that was retried counts as ok if it ever was.
bool earlier_rows_find(const earlier_rows *earlier, const result *row, row_status *status);

void earlier_rows_free(earlier_rows *earlier);
