// Reports as one HTML file that loads nothing and runs nothing.
#include <stdlib.h>
#include <string.h>

#include "report/page.h"

extern const char report_css[];

static void add_element(text *out, const char *before, const char *string, const char *after) {
    text_add(out, before);
    text_add_markup(out, string);
    text_add(out, after);
}

static void add_opening(text *out, const char *title) {
    text_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n");
    add_element(out, "<title>", title, "</title>\n");
    text_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", report_css);
    add_element(out, "<h1>", title, "</h1>\n");
}

// The headings of level 2 are the report's own words, and differ in their first.
static void add_anchor(text *out, const char *heading) {
    text_add_bytes(out, heading, strcspn(heading, " "));
}

static void add_heading(text *out, int level, const char *words) {
    if (level == 2) {
        text_add(out, "<h2 id=\"");
        add_anchor(out, words);
        add_element(out, "\">", words, "</h2>\n");
    } else {
        add_element(out, "<h3>", words, "</h3>\n");
    }
}

static void add_contents(text *out, const string_list *headings) {
    text_add(out, "<nav aria-label=\"Contents\"><b>Contents</b><ul>\n");
    for (size_t i = 0; i < headings->count; i++) {
        text_add(out, "<li><a href=\"#");
        add_anchor(out, headings->items[i]);
        add_element(out, "\">", headings->items[i], "</a></li>\n");
    }
    text_add(out, "</ul></nav>\n");
}

static void add_paragraph(text *out, const char *words) {
    add_element(out, "<p>", words, "</p>\n");
}

static void add_code(text *out, const char *lines, const char *language) {
    (void)language;
    add_element(out, "<pre>", lines, "</pre>\n");
}

static const char *cell_class(const char *value, bool numeric) {
    if (choice_index("slower wrong error crash timeout failed", value) >= 0) {
        return numeric ? " class=\"number bad\"" : " class=\"bad\"";
    }
    return strcmp(value, "faster") == 0 ? " class=\"good\"" : numeric ? " class=\"number\"" : "";
}

// A small screen shows a row of a broad table as a list, in which each cell needs its heading.
static size_t add_table(text *out, const table *t, size_t most_bytes) {
    bool *const numeric = allocate(t->headings.count, sizeof *numeric);
    const bool broad = t->headings.count > 3;
    text_printf(out, "<div class=\"table%s\"><table>\n<thead><tr>", broad ? " broad" : "");
    for (size_t at = 0; at < t->headings.count; at++) {
        numeric[at] = table_is_numeric(t, at);
        add_element(out, numeric[at] ? "<th class=\"number\">" : "<th>", t->headings.items[at],
                    "</th>");
    }
    text_add(out, "</tr></thead>\n<tbody>\n");
    text value = {0};
    size_t row = 0;
    for (; row < table_rows(t) && out->length < most_bytes; row++) {
        text_add(out, "<tr>");
        for (size_t at = 0; at < t->headings.count; at++) {
            text_clear(&value);
            cell_add_readable(&value, table_cell(t, row, at));
            text_add(out, "<td");
            if (broad && (at > 0 || numeric[at]) && value.length > 0) {
                add_element(out, " data-heading=\"", t->headings.items[at], "\"");
            }
            text_add(out, cell_class(text_string(&value), numeric[at]));
            add_element(out, ">", text_string(&value), "</td>");
        }
        text_add(out, "</tr>\n");
    }
    text_add(out, "</tbody>\n</table></div>\n");
    text_free(&value);
    free(numeric);
    return row;
}

// srcset would take a space for the end of the address.
static void add_address(text *out, const text *svg) {
    text_add(out, "\"data:image/svg+xml,");
    for (size_t i = 0; i < svg->length; i++) {
        const unsigned char byte = (unsigned char)svg->bytes[i];
        if (byte <= ' ' || byte > '~' || strchr("\"#%&<>", byte)) {
            text_printf(out, "%%%02X", byte);
        } else {
            text_add_bytes(out, &byte, 1);
        }
    }
    text_add(out, "\"");
}

// As an image, an SVG keeps its ids to itself and can run no script.
static void add_picture(text *out, const text *svg, const text *narrow, const char *caption) {
    text_add(out, "<figure><picture><source media=\"screen and (max-width: 44rem)\" srcset=");
    add_address(out, narrow);
    add_element(out, "><img alt=\"", caption, "\" src=");
    add_address(out, svg);
    text_add(out, "></picture></figure>\n");
}

const page_form HTML_FORM = {add_opening, add_heading, add_contents, add_paragraph,
                             add_code,    add_table,   add_picture,  "</body>\n</html>\n",
                             2 * MIB};
