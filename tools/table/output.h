// Files that a command writes whole.
#pragma once

#include "base/text.h"

// Replaces `path` ("-" is standard output), or ends the program and leaves it as it was.
void write_whole_file(const char *path, const text *content);

// Adds clean text to HTML or XML, as content or between double quotes.
void add_markup_text(text *out, const char *string);
