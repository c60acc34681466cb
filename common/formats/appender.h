// A CSV file that several processes may add rows to at once, and that never holds half a row. It
// is opened anew for each addition, so rows go to whatever file has the name by then.
#pragma once

#include "os/os.h"

// Starts as {0}, which is closed. The caller fills in `header` and, if there was one, `older`.
typedef struct {
    text header;
    struct {
        text header;
        bool (*upgrade)(FILE *old, FILE *upgraded, text *cause); // false when it cannot
    } older;
    char *path;
    bool is_stream; // a pipe or a device, which stays open
    os_held_file held;
    int64_t kept_bytes; // what appender_end goes back to
} appender;

// Opens or creates `path`, and upgrades it if it has the older header. Ends the program when it has
// another header or cannot be written, leaving the file untouched.
void appender_open(appender *file, const char *path);

// Between appender_begin and appender_end, nobody else adds to the file. The lines added stay only
// if `keep` is true. The first two return false, with errno, when the file cannot be written.
bool appender_begin(appender *file);
bool appender_add(const appender *file, const text *lines);
void appender_end(appender *file, bool keep);

void appender_close(appender *file);
