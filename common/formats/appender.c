#include "formats/appender.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/os.h"

// A file system without locks still gets each row in a single appending write.
static void lock(const appender *file) {
    while (!os_lock(file->descriptor, true) && errno == EINTR) {
    }
}

// An editor may have saved the file without its last newline, or a power cut torn its last row.
static bool ends_in_mid_line(const appender *file) {
    const int64_t size = os_file_bytes(file->descriptor);
    char last = '\n';
    return size > 0 && os_read_at(file->descriptor, &last, 1, size - 1) && last != '\n';
}

static bool add_locked(const appender *file, const char *lines) {
    text all = {0};
    text_add(&all, ends_in_mid_line(file) ? "\n" : "");
    text_add(&all, lines);
    const bool added = os_append_whole(file->descriptor, all.bytes, all.length);
    text_free(&all);
    return added;
}

static bool has_header(const appender *file) {
    const size_t length = strlen(file->header);
    char *const found = allocate(length, 1);
    const bool same =
        os_read_at(file->descriptor, found, length, 0) && memcmp(found, file->header, length) == 0;
    free(found);
    return same;
}

void appender_open(appender *file, const char *path, const char *header) {
    *file = (appender){duplicate(path), duplicate(header), os_open_for_append(path)};
    if (file->descriptor < 0) {
        die(EXIT_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno));
    }
    lock(file);
    if (os_file_bytes(file->descriptor) == 0) {
        if (!add_locked(file, header)) {
            die(EXIT_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno));
        }
    } else if (!has_header(file)) {
        die(EXIT_UNAVAILABLE,
            "%s has another header, so it was left untouched. Name a new file; if a spreadsheet "
            "saved this one, `clsweep merge` makes a clean copy of it.",
            path);
    } else if (ends_in_mid_line(file)) {
        complain("%s does not end with a newline. If its last row is cut short, delete that line.",
                 path);
    }
    os_unlock(file->descriptor);
}

bool appender_add(const appender *file, const text *lines) {
    lock(file);
    const bool added = add_locked(file, text_string(lines));
    const int cause = errno;
    os_unlock(file->descriptor);
    errno = cause;
    return added;
}

void appender_close(appender *file) {
    if (file->path) {
        os_close(file->descriptor);
    }
    free(file->path);
    free(file->header);
    *file = (appender){0};
}
