// A report as it is being written, and what goes into it.
#pragma once

#include "compare/comparison.h"
#include "plot/gallery.h"
#include "table/table.h"

// The two forms of a report. Every string passed in stays plain text.
typedef struct {
    void (*open)(text *out, const char *title);
    void (*heading)(text *out, int level, const char *words); // level 2 or 3
    void (*contents)(text *out, const string_list *headings); // of level 2. NULL: the form has none
    void (*paragraph)(text *out, const char *words);
    void (*code)(text *out, const char *lines, const char *language); // "" for none
    // Stops once `out` has `most_bytes`, and returns how many rows it wrote.
    size_t (*table)(text *out, const table *t, size_t most_bytes);
    // `narrow` is the same picture for a small screen. NULL: the form has none.
    void (*picture)(text *out, const text *svg, const text *narrow, const char *caption);
    const char *ending;
    size_t most_bytes; // of text and tables
} page_form;

extern const page_form MARKDOWN_FORM; // markdown.c
extern const page_form HTML_FORM;     // html.c

// The programs of `clsweep reproduce`. Starts as {0}.
typedef struct {
    string_list names, programs; // in pairs
} reproducers;

typedef struct {
    const page_form *form;
    const comparison *c;
    const reproducers *reproducers;
    gallery pictures;
    bool lacks_gnuplot;
    text out;
    size_t picture_bytes; // of `out`, which take no room from the rest
    size_t most_bytes;    // the length at which the section in hand must stop
    string_list sections; // their headings so far
} page;

bool page_has_room(const page *p);
void page_section(page *p, const char *heading);
void page_printf(page *p, const char *format, ...) PRINTF_LIKE(2); // a paragraph
// Writes as many rows as there is room for, says how many that leaves out, and frees the table.
void page_take_table(page *p, table *t);

// ---- The points that failed or were skipped, gathered by their cause (failures.c)

// Each writes nothing when there are none.
void write_failures(page *p);
void write_skips(page *p);

// ---- Reproducers (reproducers.c)

// Reads those in `folder`, in order of their names. Ends the program if there is none.
void reproducers_read(reproducers *out, const char *folder);
void reproducers_free(reproducers *self);

// A program is shown whole or not at all.
void write_reproducers(page *p);

// ---- Pictures (pictures.c)

// The card stands before all sections, and the others have one. Neither writes for a form without.
void write_card(page *p);
void write_pictures(page *p);

// ---- All of it (sections.c)

// Adds the whole report to `out`.
void write_report(text *out, const page_form *form, const comparison *c,
                  const reproducers *programs, const char *title);
