#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"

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

// The length of the UTF-8 character at `at`, or 0 if it is none: cut short, spelled too long, a
// surrogate, or past the end of Unicode.
static size_t read_character(const char *at, uint32_t *code) {
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *const bytes = (const unsigned char *)at;
    const size_t length = bytes[0] < 0x80   ? 1
                          : bytes[0] < 0xc0 ? 0
                          : bytes[0] < 0xe0 ? 2
                          : bytes[0] < 0xf0 ? 3
                                            : 4;
    *code = length == 1 ? bytes[0] : bytes[0] & (0xffU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    return *code >= LEAST[length] && *code <= 0x10ffff && (*code < 0xd800 || *code > 0xdfff)
               ? length
               : 0;
}

bool is_utf8(const char *string) {
    uint32_t code = 0;
    for (size_t length = 1; *string && length > 0; string += length) {
        length = read_character(string, &code);
    }
    return !*string;
}

// The length of the character at `at`, or 0 if its first byte needs an escape.
static size_t clean_character_length(const char *at) {
    uint32_t code = 0;
    const size_t length = read_character(at, &code);
    const bool is_control =
        code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029;
    return is_control && code != '\n' && code != '\t' ? 0 : length;
}

size_t clean_length(const char *string, size_t most) {
    size_t length = 0;
    for (size_t step = 1; length < most && step > 0; length += step) {
        step = clean_character_length(string + length);
    }
    return MIN(length, most);
}

// Adds the character at `at` or an escape for its first byte, and returns the bytes consumed.
static size_t add_clean_character(text *t, const char *at) {
    const size_t length = clean_character_length(at);
    if (length == 0) {
        text_printf(t, "\\x%02x", (unsigned char)*at);
        return 1;
    }
    text_add_bytes(t, at, length);
    return length;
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

const char *find_in_any_case(const char *string, const char *part) {
    const size_t length = strlen(part);
    while (strncasecmp(string, part, length) != 0) {
        if (!*string++) {
            return NULL;
        }
    }
    return string;
}

// A run that starts with 0 is no number here, so the 05 of 1.05 comes before the 1 of 1.1.
static size_t number_length(const char *at) {
    return *at == '0' ? 0 : strspn(at, "0123456789");
}

int compare_naturally(const char *a, const char *b) {
    size_t same = 0;
    while (a[same] && a[same] == b[same]) {
        same++;
    }
    size_t start = same;
    while (start > 0 && isdigit((unsigned char)a[start - 1])) {
        start--;
    }
    const size_t first = number_length(a + start);
    const size_t second = number_length(b + start);
    if (first > 0 && second > 0 && first != second) {
        return first < second ? -1 : 1;
    }
    return (unsigned char)a[same] - (unsigned char)b[same];
}

char *cut_field(char **rest, const char *separators) {
    char *const field = *rest;
    char *const end = field ? strpbrk(field, separators) : NULL;
    *rest = end ? end + 1 : NULL;
    if (end) {
        *end = '\0';
    }
    return field;
}

static size_t width_of(const char *string, size_t bytes) {
    size_t width = 0;
    uint32_t code = 0;
    for (size_t at = 0, length = 0; at < bytes && (length = read_character(string + at, &code)) > 0;
         at += length) {
        width += os_character_columns(code);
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

size_t string_list_find(const string_list *list, const char *string) {
    size_t at = 0;
    while (at < list->count && strcmp(list->items[at], string) != 0) {
        at++;
    }
    return at;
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

int choice_index(const char *choices, const char *word) {
    for (int index = 0; *choices; index++) {
        const size_t length = strcspn(choices, " ");
        if (length == strlen(word) && strncasecmp(choices, word, length) == 0) {
            return index;
        }
        choices += length + (choices[length] == ' ');
    }
    return -1;
}

void text_add_markup(text *t, const char *string) {
    static const char SPECIAL[] = "&<>\"";
    static const char *const ENTITIES[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    for (; *string; string++) {
        const char *const special = strchr(SPECIAL, *string);
        if (special) {
            text_add(t, ENTITIES[special - SPECIAL]);
        } else if (strncmp(string, "\xef\xbf", 2) == 0 && (unsigned char)string[2] >= 0xbe) {
            text_add(t, "\ufffd"); // XML forbids U+FFFE and U+FFFF
            string += 2;
        } else {
            text_add_bytes(t, string, 1);
        }
    }
}
