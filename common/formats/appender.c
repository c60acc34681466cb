#include "formats/appender.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void require(bool written, const appender *file) {
    if (!written) {
        die(EXIT_UNAVAILABLE, "cannot write %s: %s", file->path, strerror(errno));
    }
}

// An editor may have saved the file without its last newline, or a power cut torn its last row.
static bool ends_in_mid_line(const appender *file) {
    const int64_t size = os_file_bytes(file->held.descriptor);
    char last = '\n';
    return size > 0 && os_read_at(file->held.descriptor, &last, 1, size - 1) && last != '\n';
}

static bool starts_with(const appender *file, const text *header) {
    char *const found = allocate(header->length + 1, 1);
    const bool same = header->length > 0 &&
                      os_read_at(file->held.descriptor, found, header->length, 0) &&
                      strcmp(found, header->bytes) == 0;
    free(found);
    return same;
}

// Files that were joined with `cat` have several headers.
typedef struct {
    bool has_older, last_is_current;
} headers_found;

static headers_found find_headers(const appender *file) {
    headers_found found = {0};
    FILE *const stream = os_read_from_start(file->held.descriptor);
    for (char line[4096]; stream && fgets(line, sizeof line, stream);) {
        if (strcmp(line, file->header.bytes) == 0) {
            found.last_is_current = true;
        } else if (file->older.upgrade && strcmp(line, file->older.header.bytes) == 0) {
            found = (headers_found){.has_older = true};
        }
    }
    if (stream) {
        fclose(stream);
    }
    return found;
}

// Leaves the file held. If it is still as it was, `cause` says why.
static void try_upgrade(appender *file, text *cause) {
    os_draft draft;
    if (!os_draft_open(&draft, file->path)) {
        text_printf(cause, "no file can be made beside it: %s.", strerror(errno));
        return;
    }
    FILE *const old = os_read_from_start(file->held.descriptor);
    require(old != NULL, file);
    const bool whole = file->older.upgrade(old, draft.stream, cause);
    fclose(old);
    if (!whole) {
        os_draft_discard(&draft);
    } else if (!os_draft_commit_over(&draft, &file->held)) {
        die(EXIT_UNAVAILABLE, "cannot add the new columns to %s: %s. It was left untouched.",
            file->path, strerror(errno));
    } else {
        require(os_hold(&file->held, file->path), file);
    }
}

static void upgrade(appender *file) {
    enum { MOST_TRIES = 10 };
    text cause = {0};
    for (int tries = 1; cause.length == 0 && find_headers(file).has_older; tries++) {
        // Version 0.1.0 keeps its file open, and would go on adding to the one that was replaced.
        // Writers that only wait for their turn are gone after a pause.
        if (!os_has_other_writer(&file->held)) {
            try_upgrade(file, &cause);
        } else if (tries == MOST_TRIES) {
            text_add(&cause, "another program is writing to it.");
        } else {
            os_let_go(&file->held);
            os_receive(-1, NULL, 0, (int64_t)(50 + os_random() % 100) * MILLISECOND);
            require(os_hold(&file->held, file->path), file);
        }
    }
    if (cause.length > 0) {
        complain("%s cannot be upgraded now, so new rows go below a header of their own: %s",
                 file->path, text_string(&cause));
    }
    text_free(&cause);
}

// Ends the last line, and sees to it that what comes next stands below the current header.
static bool prepare(appender *file, bool has_header) {
    const int descriptor = file->held.descriptor;
    file->kept_bytes = os_file_bytes(descriptor);
    return (!ends_in_mid_line(file) || os_append(descriptor, "\n", 1)) &&
           (has_header || appender_add(file, &file->header));
}

void appender_open(appender *file, const char *path) {
    file->path = duplicate(path);
    file->is_stream = os_is_stream(path);
    require(os_hold(&file->held, path), file);
    if (os_file_bytes(file->held.descriptor) > 0 && !starts_with(file, &file->header) &&
        !starts_with(file, &file->older.header)) {
        die(EXIT_UNAVAILABLE,
            "%s has another header, so it was left untouched. Name a new file; if a spreadsheet "
            "saved this one, `clsweep merge` makes a clean copy of it.",
            path);
    }
    if (ends_in_mid_line(file)) {
        complain("%s does not end with a newline. If its last row is cut short, delete that line.",
                 path);
    }
    bool has_header = os_file_bytes(file->held.descriptor) > 0;
    if (has_header && file->older.upgrade) {
        upgrade(file);
        has_header = find_headers(file).last_is_current;
    }
    const bool written = has_header || prepare(file, false);
    appender_end(file, written);
    require(written, file);
}

bool appender_begin(appender *file) {
    // If a spreadsheet has saved over the file meanwhile, a second header keeps both parts
    // readable.
    return file->is_stream ||
           (os_hold(&file->held, file->path) &&
            prepare(file, starts_with(file, &file->header) || find_headers(file).last_is_current));
}

bool appender_add(const appender *file, const text *lines) {
    return os_append(file->held.descriptor, lines->bytes, lines->length);
}

void appender_end(appender *file, bool keep) {
    if (file->is_stream) {
        return;
    }
    if (!keep) {
        os_cut_back(file->held.descriptor, file->kept_bytes);
    }
    os_let_go(&file->held);
}

void appender_close(appender *file) {
    if (file->is_stream) {
        os_let_go(&file->held);
    }
    free(file->path);
    text_free(&file->header);
    text_free(&file->older.header);
    *file = (appender){0};
}
