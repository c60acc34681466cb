// A CSV file that several processes may add rows to at once, and that never holds half a row. It
// is opened anew for each addition, so rows go to whatever file has the name by then.
#pragma once

#include "os/os.h"

// Starts as {0}, which is closed. The caller fills in `header` and `holds_results`.
typedef struct {
    text header;
    bool holds_results; // so the header of an earlier schema is its own too
    char *path;
    bool is_stream; // a pipe or a device, which stays open
    os_held_file held;
    int64_t kept_bytes; // what appender_end goes back to
} appender;

// Opens or creates `path`, and empties it under --overwrite. A file of an earlier schema, or with
// CRLF or a byte-order mark, is rewritten once with every cell as it was. Ends the program when the
// file has another header or cannot be written, leaving it untouched.
void appender_open(appender *file, const char *path);

// Between appender_begin and appender_end, nobody else adds to the file. The lines added stay only
// if `keep` is true. The first two return false, with errno, when the file cannot be written.
bool appender_begin(appender *file);
bool appender_add(const appender *file, const text *lines);
void appender_end(appender *file, bool keep);

void appender_close(appender *file);
