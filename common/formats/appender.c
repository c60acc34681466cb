#include "formats/appender.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats/decoder.h"
#include "formats/output.h"
#include "formats/writer.h"

static void require(bool written, const appender *file) {
    if (!written) {
        die(EXIT_UNAVAILABLE, "cannot write %s: %s", file->path, strerror(errno));
    }
}

// An editor may have saved the file without its last newline, or a power cut torn its last row.
static bool ends_in_mid_line(const appender *file) {
    const int64_t size = os_file_bytes(file->held.descriptor);
    char last = '\n';
    return size > 0 && os_read_at(file->held.descriptor, &last, 1, size - 1) && last != '\n' &&
           last != '\r';
}

static bool starts_with(const appender *file, const text *header) {
    char *const found = allocate(header->length + 1, 1);
    const bool same = header->length > 0 &&
                      os_read_at(file->held.descriptor, found, header->length, 0) &&
                      strcmp(found, header->bytes) == 0;
    free(found);
    return same;
}

// Whether `line` starts with the header as some release wrote it, whatever ends the line.
static bool is_own_header(const appender *file, const char *line) {
    line = after_byte_order_marks(line);
    const size_t length = strcspn(line, "\r\n");
    if (length >= file->header.length || strncmp(line, file->header.bytes, length) != 0) {
        return false;
    }
    size_t names = 1;
    for (size_t i = 0; i < length; i++) {
        names += line[i] == ',';
    }
    return file->header.bytes[length] == '\n' ||
           (file->holds_results && file->header.bytes[length] == ',' && schema_of_width(names) > 0);
}

// Files that were joined with `cat` have several headers.
typedef struct {
    bool first_is_own, has_outdated, last_is_current;
} headers_found;

static headers_found find_headers(const appender *file) {
    headers_found found = {0};
    FILE *const stream = os_read_from_start(file->held.descriptor);
    char line[4096];
    for (bool first = true; stream && fgets(line, sizeof line, stream); first = false) {
        if (is_own_header(file, line)) {
            found.first_is_own |= first;
            found.last_is_current = strcmp(line, file->header.bytes) == 0;
            found.has_outdated |= !found.last_is_current;
        }
    }
    if (stream) {
        fclose(stream);
    }
    return found;
}

// The row's very text, and then the cells of the columns that it lacks.
static void add_widened_row(text *out, const record *source, const result *row) {
    text_add_bytes(out, source->text, strlen(source->text) - 1);
    cell cells[COLUMN_COUNT];
    size_t count = 0;
    for (size_t i = source->count; i < COLUMN_COUNT; i++) {
        cells[count++] = result_cell(row, &COLUMNS[i]);
    }
    text_add(out, count > 0 ? "," : "");
    cells_add_csv(out, cells, count, CSV_COMMAS);
}

// The one migration. Schemas only add columns at the end, and the reader knows what an old row has
// in them. Stops, with the cause, at a line that is neither a sound row nor an own header.
static void copy_upgraded(const appender *file, FILE *old, FILE *upgraded, text *cause) {
    text line = {0};
    text problem = {0};
    decoder rows = {0};
    record_source *const source = records_open(old, &problem);
    fputs(file->header.bytes, upgraded);
    for (const record *next = NULL; problem.length == 0 && (next = records_next(source, ','));
         text_clear(&line)) {
        result row;
        if (!file->holds_results) {
            text_add(&line, is_own_header(file, next->text) ? "" : next->text);
        } else if (is_own_header(file, next->text)) {
            decoder_start(&rows, next, ',', "", &problem);
        } else if (next->count > 0 && decoder_row(&rows, next, &row, &problem)) {
            add_widened_row(&line, next, &row);
        }
        fputs(text_string(&line), upgraded);
    }
    if (problem.length > 0) {
        text_printf(cause, "line %" PRId64 ": %s", records_line(source), problem.bytes);
    }
    records_close(source);
    decoder_free(&rows);
    text_free(&problem);
    text_free(&line);
}

// Leaves the file held.
static void upgrade(appender *file) {
    text cause = {0};
    os_draft draft;
    if (os_draft_open(&draft, file->path)) {
        FILE *const old = os_read_from_start(file->held.descriptor);
        require(old != NULL, file);
        copy_upgraded(file, old, draft.stream, &cause);
        fclose(old);
    } else {
        text_printf(&cause, "no file can be made beside it: %s.", strerror(errno));
    }
    if (cause.length > 0) {
        os_draft_discard(&draft);
        complain("%s cannot be upgraded now, so new rows go below a header of their own: %s",
                 file->path, cause.bytes);
    } else if (!os_draft_commit_over(&draft, &file->held)) {
        die(EXIT_UNAVAILABLE, "cannot add the new columns to %s: %s. It was left untouched.",
            file->path, strerror(errno));
    } else {
        require(os_hold(&file->held, file->path), file);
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
    require(output_make_folders(path) && os_hold(&file->held, path), file);
    if (output_overwrites()) {
        os_cut_back(file->held.descriptor, 0);
    }
    const bool is_empty = os_file_bytes(file->held.descriptor) == 0;
    headers_found found = is_empty ? (headers_found){0} : find_headers(file);
    if (!is_empty && !found.first_is_own) {
        die(EXIT_UNAVAILABLE,
            "%s has another header, so it was left untouched. Name a new file; if a spreadsheet "
            "saved this one, `clsweep merge` makes a clean copy of it.",
            path);
    }
    if (ends_in_mid_line(file)) {
        complain("%s does not end with a newline. If its last row is cut short, delete that line.",
                 path);
    }
    if (found.has_outdated) {
        upgrade(file);
        found = find_headers(file);
    }
    const bool written = found.last_is_current || prepare(file, false);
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
    // The reader would refuse a larger file.
    if (file->holds_results &&
        os_file_bytes(file->held.descriptor) + (int64_t)lines->length > MOST_FILE_BYTES) {
        errno = EFBIG;
        return false;
    }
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
    *file = (appender){0};
}
