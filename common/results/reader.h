// Reads result files, as clsweep writes them and as spreadsheets save them.
#pragma once

#include "results/result.h"

// `row` and its strings last until the visitor returns.
typedef void (*result_visitor)(const result *row, void *context);

// Visits every row of `path` ("-" is standard input) in constant memory. `needed` names the
// columns that the caller cannot do without, separated by spaces; others may be missing and then
// read as empty. On failure, `problem` gets the file, the line and the cause.
bool results_read(const char *path, const char *needed, result_visitor visit, void *context,
                  text *problem);
