// Reports in GitHub's Markdown.
#include <ctype.h>
#include <string.h>

#include "dataset/point.h"
#include "report/page.h"

// A comment holds 65,536 characters. The rest is room for the last row, and for the user's words.
enum { MOST_BYTES = 56000, MOST_CELL_WIDTH = 160 };

static void add_escaped(text *out, const char *string, size_t most_width) {
    text flat = {0};
    add_shortened(&flat, string, most_width);
    const char *const start = text_string(&flat);
    for (const char *at = start; *at; at++) {
        const bool before_word = isalnum((unsigned char)at[1]);
        const bool inside_word = at > start && isalnum((unsigned char)at[-1]) && before_word;
        if (strchr("\\`*[]<>|&~$#", *at) || (*at == '_' && !inside_word) ||
            strncmp(at, "://", 3) == 0) {
            text_add(out, "\\");
        }
        text_add_bytes(out, at, 1);
        // GitHub links @name and #12 even after a backslash, but not across a word joiner.
        if ((*at == '@' || *at == '#') && before_word) {
            text_add(out, "&#8288;");
        }
    }
    text_free(&flat);
}

static void add_paragraph(text *out, const char *words) {
    add_escaped(out, words, 600);
    text_add(out, "\n\n");
}

static void add_heading(text *out, int level, const char *words) {
    text_printf(out, "%.*s ", level + 1, "####");
    add_escaped(out, words, MOST_CELL_WIDTH);
    text_add(out, "\n\n");
}

static void add_opening(text *out, const char *title) {
    add_heading(out, 1, title);
}

static void add_code(text *out, const char *lines, const char *language) {
    // The fence is longer than any run of backquotes inside it.
    size_t longest = 2;
    for (const char *at = strchr(lines, '`'); at; at = strchr(at + strspn(at, "`"), '`')) {
        longest = MAX(longest, strspn(at, "`"));
    }
    text fence = {0};
    memset(text_extend(&fence, longest + 1), '`', longest + 1);
    text_printf(out, "%s%s\n%s\n%s\n\n", fence.bytes, language, lines, fence.bytes);
    text_free(&fence);
}

static size_t add_table(text *out, const table *t, size_t most_bytes) {
    for (size_t at = 0; at < t->headings.count; at++) {
        text_add(out, "| ");
        add_escaped(out, t->headings.items[at], MOST_CELL_WIDTH);
        text_add(out, " ");
    }
    text_add(out, "|\n");
    for (size_t at = 0; at < t->headings.count; at++) {
        text_add(out, table_is_numeric(t, at) ? "|--:" : "|---");
    }
    text_add(out, "|\n");
    text value = {0};
    size_t row = 0;
    for (; row < table_rows(t) && out->length < most_bytes; row++) {
        for (size_t at = 0; at < t->headings.count; at++) {
            text_clear(&value);
            cell_add_readable(&value, table_cell(t, row, at));
            text_add(out, "| ");
            add_escaped(out, value.bytes, MOST_CELL_WIDTH);
            text_add(out, " ");
        }
        text_add(out, "|\n");
    }
    text_add(out, "\n");
    text_free(&value);
    return row;
}

const page_form MARKDOWN_FORM = {add_opening, add_heading, NULL, add_paragraph, add_code,
                                 add_table,   NULL,        "",   MOST_BYTES};
