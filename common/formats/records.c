#include "formats/records.h"

#include <csv.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "os/os.h"

enum { CHUNK_BYTES = 64 * 1024 };

struct record_source {
    FILE *stream;
    text *problem;
    char chunk[CHUNK_BYTES + 1];
    size_t at, filled;
    int64_t bytes_read, lines_read;
    bool after_return; // a line feed now is the second half of CRLF

    text lines; // of the current record, each ending in a line feed
    struct csv_parser parser;
    text values; // the fields, each with its terminator
    const char **fields;
    size_t capacity;
    record current;
};

static bool refuse_file_size(record_source *source) {
    text_printf(source->problem, "the file is larger than the limit of %s. Split it.",
                readable_bytes(MOST_FILE_BYTES).s);
    return false;
}

record_source *records_open(FILE *stream, text *problem) {
    record_source *const source = allocate(1, sizeof *source);
    source->stream = stream;
    source->problem = problem;
    source->current.line = 1;
    csv_init(&source->parser, CSV_STRICT | CSV_REPALL_NL);
    csv_set_blk_size(&source->parser, CHUNK_BYTES);
    if (os_stream_bytes(stream) > MOST_FILE_BYTES) {
        refuse_file_size(source);
    }
    return source;
}

void records_close(record_source *source) {
    csv_free(&source->parser);
    text_free(&source->lines);
    text_free(&source->values);
    free(source->fields);
    free(source);
}

int64_t records_line(const record_source *source) {
    return source->current.line;
}

// Whether there are bytes to take, reading more if need be.
static bool has_bytes(record_source *source) {
    if (source->at < source->filled) {
        return true;
    }
    source->at = 0;
    source->filled = fread(source->chunk, 1, CHUNK_BYTES, source->stream);
    source->chunk[source->filled] = '\0';
    source->bytes_read += (int64_t)source->filled;
    if (ferror(source->stream)) {
        text_printf(source->problem, "cannot read it: %s", strerror(errno));
        return false;
    }
    return source->bytes_read > MOST_FILE_BYTES ? refuse_file_size(source) : source->filled > 0;
}

// Adds the next line to `lines`, whichever of LF, CRLF and CR ends it.
static bool read_line(record_source *source) {
    const size_t start = source->lines.length;
    bool ended = false;
    while (!ended && source->problem->length == 0 && has_bytes(source)) {
        source->at += source->after_return && source->chunk[source->at] == '\n';
        const char *const from = source->chunk + source->at;
        const size_t length = strcspn(from, "\r\n");
        text_add_bytes(&source->lines, from, length);
        ended = source->at + length < source->filled;
        source->at += length + ended;
        source->after_return = from[length] == '\r';
        if (ended && from[length] == '\0') {
            text_add(source->problem, "this is not UTF-8 text: it holds zero bytes. Save a "
                                      "workbook or a UTF-16 file as CSV in UTF-8.");
        } else if (source->lines.length > MOST_RECORD_BYTES) {
            text_printf(source->problem, "the row is longer than the limit of %s%s",
                        readable_bytes(MOST_RECORD_BYTES).s,
                        start > 0 ? ". Is a quote left open?" : "");
        }
    }
    if (source->problem->length > 0 || (!ended && source->lines.length == start)) {
        return false;
    }
    source->lines_read++;
    text_add(&source->lines, "\n");
    return true;
}

static void take_field(void *bytes, size_t length, void *context) {
    record_source *const source = context;
    char *const room = text_extend(&source->values, length + 1);
    if (length > 0) {
        memcpy(room, bytes, length);
    }
    room[length] = '\0';
    source->current.count++;
}

static void end_record(int terminator, void *context) {
    (void)terminator;
    ((record_source *)context)->current.quotes = QUOTES_GOOD;
}

static void parse_from(record_source *source, size_t start) {
    const size_t length = source->lines.length - start;
    if (csv_parse(&source->parser, source->lines.bytes + start, length, take_field, end_record,
                  source) != length) {
        source->current.quotes = QUOTES_STRAY;
    }
}

const char *after_byte_order_marks(const char *line) {
    while (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        line += strlen(BYTE_ORDER_MARK);
    }
    return line;
}

static void parse_lines(record_source *source, char separator) {
    // csv_fini resets a parser that stopped inside quotes. With REPALL_NL, an empty line is a
    // record too.
    csv_fini(&source->parser, NULL, NULL, NULL);
    csv_set_delim(&source->parser, (unsigned char)separator);
    text_clear(&source->values);
    source->current.count = 0;
    source->current.quotes = QUOTES_UNCLOSED;
    // `cat` leaves byte-order marks in the middle of a file.
    parse_from(source, (size_t)(after_byte_order_marks(source->lines.bytes) - source->lines.bytes));
}

// Points at the fields, now that they have stopped moving.
static void index_fields(record_source *source) {
    if (source->current.count > source->capacity) {
        source->capacity = 2 * source->current.count;
        source->fields = reallocate(source->fields, source->capacity, sizeof *source->fields);
    }
    const char *at = source->values.bytes;
    for (size_t i = 0; i < source->current.count; i++) {
        source->fields[i] = at;
        at += strlen(at) + 1;
    }
    source->current.fields = source->fields;
    source->current.text = after_byte_order_marks(source->lines.bytes);
}

const record *records_recut(record_source *source, char separator) {
    parse_lines(source, separator);
    index_fields(source);
    return &source->current;
}

const record *records_complete(record_source *source) {
    for (size_t start = source->lines.length;
         source->current.quotes == QUOTES_UNCLOSED && read_line(source);
         start = source->lines.length) {
        parse_from(source, start);
    }
    index_fields(source);
    return source->problem->length == 0 ? &source->current : NULL;
}

const record *records_next(record_source *source, char separator) {
    text_clear(&source->lines);
    source->current.line = source->lines_read + 1;
    if (!read_line(source)) {
        return NULL;
    }
    parse_lines(source, separator);
    return records_complete(source);
}
