// Rows on standard output as they arrive: one CSV, or a compact table for each sweep.
#pragma once

#include "job/job.h"

// What the view prints besides result columns and names from `params`.
typedef enum { SHOW_FIELD, SHOW_FIGURE, SHOW_SPREAD, SHOW_REMARK } shown_kind;

typedef struct {
    FILE *stream;
    const settings *settings;
    bool is_hidden; // where a terminal gets the summary instead
    bool sectioned; // a table of its own for each sweep
    const sweep *section;
    int64_t repeat;
    sheet *sheet;
    size_t count;
    struct shown {
        const char *name;
        shown_kind kind;
        text storage;
    } * shown;
    string_list param_names; // that `shown` borrows
    sheet_column *columns;
    cell *cells;
} view;

// Ends the program when --columns names something that no row will have.
void view_open(view *v, const settings *s, const job_list *jobs);

// Both return false, with errno, when the stream cannot be written.
bool view_row(view *v, const sweep *from, const result *row);
bool view_close(view *v);
