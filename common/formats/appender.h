// A CSV file that several processes may add rows to at once, and that never holds half a row.
#pragma once

#include "base/text.h"

// Starts as {0}, which is closed.
typedef struct {
    char *path;
    char *header;
    int descriptor;
} appender;

// Opens or creates `path` and makes sure that it starts with the line `header`. Ends the program
// when it has another header or cannot be written, leaving the file untouched.
void appender_open(appender *file, const char *path, const char *header);

// Adds whole lines under the file's lock. False when they did not fit, with errno.
bool appender_add(const appender *file, const text *lines);

void appender_close(appender *file);
