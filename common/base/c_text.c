#include "base/c_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

void c_add_string(text *out, const char *bytes, size_t length) {
    text_add(out, "\"");
    for (size_t i = 0; i < length; i++) {
        const unsigned char c = (unsigned char)bytes[i];
        if (c == '\n') {
            text_add(out, "\\n");
        } else if (c < ' ' || c > '~') {
            text_printf(out, "\\%03o", c);
        } else {
            const bool may_be_trigraph = c == '?' && i > 0 && bytes[i - 1] == '?';
            text_printf(out, "%s%c", c == '"' || c == '\\' || may_be_trigraph ? "\\" : "", c);
        }
    }
    text_add(out, "\"");
}

void c_add_words(text *out, const void *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word = 0;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        text_add(out, i > 0 ? ", " : "");
        text_printf(out, word <= UINT16_MAX ? "%" PRIu32 : "0x%08" PRIx32, word);
    }
}

void c_add_array(text *out, const void *bytes, size_t length) {
    const bool in_words = length % sizeof(uint32_t) == 0;
    text_add(out, in_words ? "(cl_uint[]){" : "(cl_uchar[]){");
    c_add_words(out, bytes, in_words ? length / sizeof(uint32_t) : 0);
    for (size_t i = 0; !in_words && i < length; i++) {
        text_printf(out, "%s0x%02x", i > 0 ? ", " : "", ((const unsigned char *)bytes)[i]);
    }
    text_add(out, "}");
}

void c_add_comment(text *out, const char *label, const char *words) {
    text line = {0};
    text plain = {0};
    text_add_line(&line, words);
    for (const char *at = text_string(&line); *at; at++) {
        // A backslash, or its trigraph, at the end of a line would join the next one to it.
        const bool joins =
            (*at == '\\' && (at[1] == ' ' || !at[1])) || (*at == '?' && at[1] == '?');
        text_printf(&plain, joins || (unsigned char)*at > '~' ? "\\x%02x" : "%c",
                    (unsigned char)*at);
    }
    const size_t indent = strlen(label);
    for (const char *at = text_string(&plain); *at; label = "") {
        const size_t length = words_that_fit(at, C_LINE_COLUMNS - indent - strlen("// "));
        text_printf(out, "// %-*s%.*s\n", (int)indent, label, (int)length, at);
        at += length + strspn(at + length, " ");
    }
    text_free(&line);
    text_free(&plain);
}

static size_t string_length(const char *at) {
    size_t length = 1;
    while (at[length] && at[length] != '"') {
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    }
    return length + (at[length] != '\0');
}

// The bytes up to the last comma outside strings and comments that fits `room`, or else up to the
// first, or else all.
static size_t up_to_a_comma(const char *line, size_t length, size_t room) {
    size_t found = 0;
    for (size_t at = 0; length > room && at + 1 < length && (at < room || !found) &&
                        strncmp(line + at, "//", 2) != 0;) {
        found = line[at] == ',' && line[at + 1] == ' ' ? at + 1 : found;
        at += line[at] == '"' ? string_length(line + at) : 1;
    }
    return found ? found : length;
}

void c_add_lines(text *out, int indent, const char *code) {
    for (const char *at = code; *at; at += *at == '\n') {
        const char *const end = at + strcspn(at, "\n");
        const int further = indent + (int)strspn(at, " ") + C_INDENT;
        text_add(out, at == end ? "\n" : "");
        for (int margin = indent; at < end; margin = further) {
            const size_t length =
                up_to_a_comma(at, (size_t)(end - at), (size_t)(C_LINE_COLUMNS - margin));
            text_printf(out, "%*s%.*s\n", margin, "", (int)length, at);
            at += length + (at + length < end);
        }
    }
}

size_t c_word_length(const char *at) {
    size_t length = 0;
    // Compilers take letters beyond ASCII, in UTF-8.
    while (isalnum((unsigned char)at[length]) || at[length] == '_' ||
           (unsigned char)at[length] >= 0x80) {
        length++;
    }
    return length;
}

const char *c_find_word(const char *code, const char *name) {
    for (const char *at = code; *at;) {
        const size_t length = c_word_length(at);
        if (length == strlen(name) && strncmp(at, name, length) == 0) {
            return at;
        }
        at += *at == '"'                  ? string_length(at)
              : strncmp(at, "//", 2) == 0 ? strcspn(at, "\n")
                                          : MAX(length, 1);
    }
    return NULL;
}
