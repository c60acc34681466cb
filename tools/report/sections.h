// What a report says, whatever its form.
#pragma once

#include "compare/comparison.h"
#include "report/page.h"

typedef struct {
    const page_form *form;
    const comparison *c;
    text out;
    size_t most_bytes; // the length at which the section in hand must stop
} page;

// Writes the whole report into p->out.
void write_report(page *p, const char *title);

// ---- Between the files that write sections

bool page_has_room(const page *p);
void page_printf(page *p, const char *format, ...) PRINTF_LIKE(2); // a paragraph
// Writes as many rows as there is room for, says how many that leaves out, and frees the table.
void page_take_table(page *p, table *t);

void write_failures(page *p); // failures.c
void write_skips(page *p);    // failures.c
