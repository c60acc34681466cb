#include "trace/listing.h"

#include <ctype.h>
#include <string.h>

#include "base/c_text.h"

enum { BRIEF = 32, ROOM = C_LINE_COLUMNS - C_INDENT - sizeof "\"\\n\";" };

static size_t line_length(const char *at) {
    const size_t length = strcspn(at, "\n");
    return length + (at[length] == '\n');
}

// Such as "#define WIDTH 4".
static bool is_brief_macro(const char *line) {
    return line_length(line) <= BRIEF &&
           (strncmp(line, "#define ", strlen("#define ")) == 0 || isupper((unsigned char)*line));
}

// What one literal takes: a line, as much of a long one as fits, or a run of brief macros.
static size_t literal_length(const char *at) {
    size_t length = line_length(at);
    if (length > ROOM) {
        const size_t words = words_that_fit(at, ROOM);
        return MIN(length, words + (at[words] != '\0'));
    }
    for (size_t lines = 1; is_brief_macro(at) && is_brief_macro(at + length) &&
                           length + line_length(at + length) + lines <= ROOM;
         lines++) {
        length += line_length(at + length);
    }
    return length;
}

const char *list_source(trace *self, const char *source) {
    spelling *const known = &self->spelled;
    const size_t found = string_list_find(&known->bodies, source);
    if (found < known->bodies.count) {
        return known->of_body.items[found];
    }
    const char *const name = spelling_name(known, "source");
    string_list_add(&known->bodies, source);
    string_list_add(&known->of_body, name);
    text_printf(&self->sources, "\nstatic const char *%s =%s", name, *source ? "" : " \"\"");
    for (const char *at = source; *at;) {
        const size_t length = literal_length(at);
        text_printf(&self->sources, "\n%*s", C_INDENT, "");
        c_add_string(&self->sources, at, length);
        at += length;
    }
    text_add(&self->sources, ";\n");
    return name;
}
