// Files that a command writes whole.
#pragma once

#include "base/text.h"

// Replaces `path` ("-" is standard output), or ends the program and leaves it as it was.
void write_whole_file(const char *path, const text *content);
