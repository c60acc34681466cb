// Reads result files, as clsweep writes them and as spreadsheets save them.
#pragma once

#include <stdio.h>

#include "record/result.h"

// `row` and its strings last until the visitor returns.
typedef void (*result_visitor)(const result *row, void *context);

// Visits every row of `path` ("-" is standard input) in constant memory. `needed` names the
// columns that the caller cannot do without, separated by spaces; others may be missing and then
// read as empty. `status` is always needed, and no column is that schema 1 lacks. Every row comes
// with its figure. On failure, `problem` gets the file, the line and the cause. Doubts that do not
// stop the reading go to standard error.
bool results_read(const char *path, const char *needed, result_visitor visit, void *context,
                  text *problem);

// The same with more say. Only `needed` and `visit` must be set.
typedef struct {
    const char *needed;
    result_visitor visit;
    // At each header, of which files joined by `cat` have several, with its foreign columns.
    void (*header)(const string_list *foreign, void *context);
    // Takes the doubts, each with its file and line, in place of standard error.
    void (*doubt)(const char *message, void *context);
    void *context;
} read_request;

bool results_read_file(const char *path, const read_request *request, text *problem);
// `name` stands for the stream in messages. The stream stays open.
bool results_read_stream(FILE *stream, const char *name, const read_request *request,
                         text *problem);
