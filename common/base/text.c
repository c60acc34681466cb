#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

const char *text_string(const text *t) {
    return t->bytes ? t->bytes : "";
}

void text_clear(text *t) {
    t->length = 0;
    text_extend(t, 0);
}

void text_free(text *t) {
    free(t->bytes);
    *t = (text){0};
}

char *text_extend(text *t, size_t length) {
    if (!t->bytes || t->length + length >= t->capacity) {
        t->capacity = 2 * (t->length + length) + 64;
        t->bytes = reallocate(t->bytes, t->capacity, 1);
    }
    char *const room = t->bytes + t->length;
    t->length += length;
    room[length] = '\0';
    return room;
}

void text_add_bytes(text *t, const void *bytes, size_t length) {
    memcpy(text_extend(t, length), bytes, length);
}

void text_add(text *t, const char *string) {
    text_add_bytes(t, string, strlen(string));
}

void text_vprintf(text *t, const char *format, va_list args) {
    char *formatted = NULL;
    if (vasprintf(&formatted, format, args) >= 0) {
        text_add(t, formatted);
        free(formatted);
    }
}

void text_printf(text *t, const char *format, ...) {
    va_list args;
    va_start(args, format);
    text_vprintf(t, format, args);
    va_end(args);
}

void text_join(text *t, const char *separator, const char *word) {
    text_add(t, t->length > 0 ? separator : "");
    text_add(t, word);
}

// Adds the character at `at` or an escape for its first byte, and returns the bytes consumed.
static size_t add_clean_character(text *t, const char *at) {
    wchar_t wide = 0;
    const int length = mbtowc(&wide, at, MB_CUR_MAX);
    const bool harmless = wide == L'\n' || wide == L'\t' || !iswcntrl((wint_t)wide);
    if (length <= 0 || wide > 0x10ffff || !harmless) {
        text_printf(t, "\\x%02x", (unsigned char)*at);
        return 1;
    }
    text_add_bytes(t, at, (size_t)length);
    return (size_t)length;
}

void text_add_clean(text *t, const char *string) {
    while (*string) {
        string += add_clean_character(t, string);
    }
}

void text_add_line(text *t, const char *string) {
    const size_t start = t->length;
    bool gap = false;
    while (*string) {
        if (isspace((unsigned char)*string)) {
            gap = t->length > start;
            string++;
        } else {
            text_add(t, gap ? " " : "");
            gap = false;
            string += add_clean_character(t, string);
        }
    }
}

void text_add_shell_word(text *t, const char *word) {
    const char *at = word;
    while (isalnum((unsigned char)*at) || (*at && strchr("_-+=.,/:@%", *at))) {
        at++;
    }
    if (at > word && !*at) {
        text_add(t, word);
        return;
    }
    text_add(t, "'");
    for (at = word; *at; at++) {
        text_add_bytes(t, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
    }
    text_add(t, "'");
}

void copy_line(char *field, size_t size, const char *string) {
    text line = {0};
    text_add_line(&line, string);
    const char *const bytes = text_string(&line);
    size_t length = MIN(line.length, size - 1);
    while (length > 0 && ((unsigned char)bytes[length] & 0xc0) == 0x80) {
        length--;
    }
    memcpy(field, bytes, length);
    field[length] = '\0';
    text_free(&line);
}

static size_t width_of(const char *string, size_t bytes) {
    size_t width = 0;
    wchar_t wide = 0;
    for (int length = 0; bytes > 0 && (length = mbtowc(&wide, string, bytes)) > 0;
         string += length) {
        const int columns = wcwidth(wide);
        width += columns < 0 ? 1 : (size_t)columns;
        bytes -= (size_t)length;
    }
    return width;
}

size_t display_width(const char *string) {
    return width_of(string, strlen(string));
}

size_t words_that_fit(const char *line, size_t width) {
    size_t fitting = strcspn(line, " \n");
    while (line[fitting] == ' ') {
        const size_t next = fitting + 1 + strcspn(line + fitting + 1, " \n");
        if (width_of(line, next) > width) {
            break;
        }
        fitting = next;
    }
    return fitting;
}

void string_list_add(string_list *list, const char *string) {
    list->items = reallocate(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = duplicate(string);
}

void string_list_split(string_list *list, const char *string, const char *separators) {
    char *const copy = duplicate(string);
    char *rest = NULL;
    for (char *part = strtok_r(copy, separators, &rest); part;
         part = strtok_r(NULL, separators, &rest)) {
        string_list_add(list, part);
    }
    free(copy);
}

void string_list_free(string_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (string_list){0};
}
