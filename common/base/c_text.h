// Writing and reading C. Foreign text that goes through here cannot end its string or its comment.
#pragma once

#include "base/text.h"

enum { C_LINE_COLUMNS = 120, C_INDENT = 4 };

// Adds a string literal, in ASCII, that holds these bytes.
void c_add_string(text *out, const char *bytes, size_t length);

// Adds `count` 32-bit words, with commas between them.
void c_add_words(text *out, const void *words, size_t count);

// Adds an array literal of OpenCL's types that holds these bytes.
void c_add_array(text *out, const void *bytes, size_t length);

// Adds `words` as // lines in ASCII. The first starts with `label`, and the others align with it.
void c_add_comment(text *out, const char *label, const char *words);

// Adds each line of `code` after `indent` spaces. One that is too long is broken after commas.
void c_add_lines(text *out, int indent, const char *code);

// The length of the identifier or number at `at`.
size_t c_word_length(const char *at);

// Where `name` first stands as a whole word outside strings and // comments, or NULL.
const char *c_find_word(const char *code, const char *name);
