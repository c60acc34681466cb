// The two forms of a report. Every string passed in stays plain text.
#pragma once

#include "table/table.h"

typedef struct {
    void (*open)(text *out, const char *title);
    void (*heading)(text *out, int level, const char *words); // level 2 or 3
    void (*contents)(text *out, const string_list *headings); // of level 2. NULL: the form has none
    void (*paragraph)(text *out, const char *words);
    void (*code)(text *out, const char *lines, const char *language); // "" for none
    // Stops once `out` has `most_bytes`, and returns how many rows it wrote.
    size_t (*table)(text *out, const table *t, size_t most_bytes);
    void (*picture)(text *out, const text *svg, const char *caption); // NULL: the form has none
    const char *ending;
    size_t most_bytes; // of text and tables
} page_form;

extern const page_form MARKDOWN_FORM; // markdown.c
extern const page_form HTML_FORM;     // html.c
