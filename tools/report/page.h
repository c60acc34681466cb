// A report as it is being written.
#pragma once

#include "compare/comparison.h"
#include "report/form.h"

// Starts as {0}. See reproducers.h.
typedef struct {
    string_list names, programs; // in pairs
} reproducers;

typedef struct {
    const page_form *form;
    const comparison *c;
    const reproducers *reproducers;
    text out;
    size_t most_bytes;    // the length at which the section in hand must stop
    string_list sections; // their headings so far
} page;

bool page_has_room(const page *p);
void page_section(page *p, const char *heading);
void page_printf(page *p, const char *format, ...) PRINTF_LIKE(2); // a paragraph
// Writes as many rows as there is room for, says how many that leaves out, and frees the table.
void page_take_table(page *p, table *t);
