// The files that a user's kernel includes, which are as much its source as the .cl file.
#pragma once

#include "base/text.h"

#define MOST_SOURCE_BYTES (16 * MIB)

// Adds the file to `out`, stopping once that is over MOST_SOURCE_BYTES. False, with errno, when it
// cannot be read.
bool read_source_file(const char *path, text *out);

// Adds the text of each file that `source`, read from `path`, includes by name, and of those that
// they include. A file is looked for beside the one that names it, then beside `path`. One that is
// elsewhere is left to the compiler.
void gather_headers(const char *path, const char *source, text *out);

// Adds `source` with those files in the place of their #include lines.
void add_with_headers(text *out, const char *path, const char *source);

// Adds the folder of `path`, spelled so that it can be a build option.
void add_include_folder(const char *path, text *out);
