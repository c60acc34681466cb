// A growing string, and the ways to add foreign text to one so that it stays text.
#pragma once

#include <stdarg.h>

#include "base/base.h"

// Starts as {0}. The owner calls text_free.
typedef struct {
    char *bytes;
    size_t length;
    size_t capacity;
} text;

// Never NULL. Valid until the text changes.
const char *text_string(const text *t);
void text_clear(text *t);
void text_free(text *t);

// Makes room for `length` more bytes and returns where they go.
char *text_extend(text *t, size_t length);
void text_add_bytes(text *t, const void *bytes, size_t length);
void text_add(text *t, const char *string);
void text_printf(text *t, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(text *t, const char *format, va_list args) __attribute__((format(printf, 2, 0)));

// Adds `word`, after `separator` unless the text is empty.
void text_join(text *t, const char *separator, const char *word);

// Adds valid UTF-8 that is harmless on a terminal: a stray byte or a control character other than
// newline and tab becomes \xNN.
void text_add_clean(text *t, const char *string);

// Like text_add_clean, on one line: trimmed, with each run of white space as one space.
void text_add_line(text *t, const char *string);

// How many of the first `most` bytes text_add_clean would leave as they are.
size_t clean_length(const char *string, size_t most);

// Adds clean text to HTML or XML, as content or between double quotes.
void text_add_markup(text *t, const char *string);

// Adds one argument for a POSIX shell, as clean text from which the shell gets any bytes back. The
// user's home folder is spelled "$HOME".
void text_add_shell_word(text *t, const char *word);

// Adds that folder, with no slash at its end; nothing if there is none.
void text_add_home(text *t);
// Adds `string` with ~ for that folder, or for some spelling of it.
void text_add_without_home(text *t, const char *string);
void text_add_hiding(text *t, const char *string, const char *home);

// Copies `string` as one clean line into a fixed field, cutting between characters.
void copy_line(char *field, size_t size, const char *string);

bool is_utf8(const char *string);

// Where `part` first stands in `string`, in any case of its ASCII letters, or NULL.
const char *find_in_any_case(const char *string, const char *part);

// What separates the items of a LIST.
#define LIST_SEPARATORS ", \t\r\n"

// The position of `word` among space-separated `choices`, in any letter case, or -1.
int choice_index(const char *choices, const char *word);

// Like strcmp, with each run of digits taken as a number: node9 comes before node10.
int compare_naturally(const char *a, const char *b);

// Ends `*rest` at the first of `separators` and returns it. `*rest` becomes what follows, or NULL
// after the last field. Returns NULL from then on.
char *cut_field(char **rest, const char *separators);

// Terminal columns that clean text takes.
size_t display_width(const char *string);
// The bytes of a line up to the end of the last word that fits `width`, or of its first word.
size_t words_that_fit(const char *line, size_t width);

// Strings in the order they were added. Starts as {0}; the list owns its copies.
typedef struct {
    char **items;
    size_t count;
} string_list;

void string_list_add(string_list *list, const char *string);
// Adds each part of `string` between any of `separators`, leaving out empty parts.
void string_list_split(string_list *list, const char *string, const char *separators);
// The position of `string`, or the count if the list lacks it.
size_t string_list_find(const string_list *list, const char *string);
void string_list_free(string_list *list);

// Undoes text_add_shell_word for each word. False for anything else that means something to a
// shell, and for no word at all.
bool shell_words_split(string_list *words, const char *command);
