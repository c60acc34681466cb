#include "formats/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "formats/decoder.h"
#include "record/home.h"

enum {
    MOST_TITLE_LINES = 100,
    LEAST_HEADER_NAMES = 2,
    // Between joined files, a line with more fields than this is more likely a torn row.
    MOST_LATE_TITLE_FIELDS = 2,
};

typedef struct {
    const char *name;
    const read_request *request;
    record_source *source;
    decoder decoder;
    home_hider hider;
    bool has_header, has_doubted_row;
    text cause;
    int64_t cause_line; // 0: the current record's
    // The first of the lines that are neither header nor row. They are titles if a header follows.
    int64_t stray_line;
    text stray_cause;
} reader;

static void doubt(const reader *r, int64_t line, const char *cause) {
    text message = {0};
    text_printf(&message, "%s:%" PRId64 ": %s", r->name, line, cause);
    if (r->request->doubt) {
        r->request->doubt(text_string(&message), r->request->context);
    } else {
        complain("%s", text_string(&message));
    }
    text_free(&message);
}

static size_t filled_fields(const record *line) {
    size_t count = 0;
    for (size_t i = 0; i < line->count; i++) {
        count += line->fields[i][strspn(line->fields[i], " ")] != '\0';
    }
    return count;
}

// What a line that is no sound row looks like, at the separator that suits it best.
typedef struct {
    char separator;
    size_t names; // of columns
    bool has_status;
    bool empty; // nothing but separators
} likeness;

static likeness examine(reader *r) {
    likeness best = {0};
    for (const char *separator = ",;\t|"; *separator; separator++) {
        const record *const line = records_recut(r->source, *separator);
        size_t names = 0;
        bool telling = false;
        for (size_t i = 0; i < line->count; i++) {
            const column *const which = column_for_heading(line->fields[i]);
            names += which != NULL;
            // Rows hold the words "host" and "device" too.
            telling |=
                which && strcmp(which->name, "host") != 0 && strcmp(which->name, "device") != 0;
            best.has_status |= line->count > 2 && status_named(line->fields[i]) != STATUS_COUNT;
        }
        best.empty |= line->quotes == QUOTES_GOOD && filled_fields(line) == 0;
        if (telling && names > best.names) {
            best.names = names;
            best.separator = *separator;
        }
    }
    return best;
}

static void announce_header(const reader *r, const record *header) {
    string_list foreign = {0};
    for (size_t i = 0; i < header->count; i++) {
        if (*header->fields[i] && !column_for_heading(header->fields[i])) {
            string_list_add(&foreign, header->fields[i]);
        }
    }
    r->request->header(&foreign, r->request->context);
    string_list_free(&foreign);
}

// `cat` after a torn file puts the next header on the end of the torn row.
static bool starts_as_a_row(const record *header) {
    for (size_t i = 0; i < header->count; i++) {
        if (column_for_heading(header->fields[i]) == COLUMNS) {
            return false;
        }
    }
    return true;
}

static void take_header(reader *r, char separator) {
    text_clear(&r->cause);
    records_recut(r->source, separator);
    const record *const header = records_complete(r->source);
    if (!header) {
        return;
    }
    if (header->quotes != QUOTES_GOOD) {
        text_add(&r->cause, "the header has a stray or unclosed quote");
    } else if (r->has_header && r->decoder.position[0] >= 0 && starts_as_a_row(header)) {
        text_add(&r->cause, "a torn row runs into the next header, or that header lacks benchmark");
    } else if (decoder_start(&r->decoder, header, separator, r->request->needed, &r->cause)) {
        if (r->has_header && r->stray_line > 0) {
            doubt(r, r->stray_line, "passed over as the title of the header below it");
        }
        r->has_header = true;
        r->stray_line = 0;
        if (r->request->header) {
            announce_header(r, header);
        }
    }
}

static void refuse_strays(reader *r) {
    text_clear(&r->cause);
    text_add(&r->cause, text_string(&r->stray_cause));
    r->cause_line = r->stray_line;
}

// Holds back the cause of a line that may yet prove to be a title.
static void take_stray(reader *r, int64_t line) {
    if (r->stray_line == 0) {
        r->stray_line = line;
        text_clear(&r->stray_cause);
        text_add(&r->stray_cause,
                 r->has_header ? text_string(&r->cause)
                               : "this is not a clsweep result file: no header with columns such "
                                 "as benchmark and status was found");
    }
    text_clear(&r->cause);
    if (line - r->stray_line >= MOST_TITLE_LINES) {
        refuse_strays(r);
    }
}

// `cause` holds why the record is no row, if it was tried as one.
static void take_other(reader *r, const record *other) {
    const int64_t line = other->line;
    const size_t filled = filled_fields(other);
    const bool hint = other->count > 0 && strncasecmp(other->fields[0], "sep=", 4) == 0;
    const likeness like = examine(r);
    if (like.empty || hint) {
        text_clear(&r->cause);
    } else if (like.names >= LEAST_HEADER_NAMES && !like.has_status) {
        take_header(r, like.separator);
    } else if (!r->has_header && like.has_status) {
        text_add(&r->cause, "a row comes before any clsweep header. Was the header sorted in among "
                            "the rows or left out, or is this not a clsweep result file?");
    } else if (!r->has_header || (filled <= MOST_LATE_TITLE_FIELDS && !like.has_status)) {
        take_stray(r, line);
    } else if (r->stray_line > 0) {
        refuse_strays(r);
    }
}

static void take_row(reader *r, result *row, int64_t line) {
    if (r->stray_line > 0) {
        refuse_strays(r);
        return;
    }
    if (r->decoder.doubt.length > 0 && !r->has_doubted_row) {
        r->has_doubted_row = true;
        doubt(r, line, text_string(&r->decoder.doubt));
    }
    result_hide_home(row, &r->hider);
    r->request->visit(row, r->request->context);
}

static void read_records(reader *r) {
    const record *next = NULL;
    while (r->cause.length == 0 && (next = records_next(r->source, r->decoder.separator))) {
        result row;
        if (r->has_header && decoder_row(&r->decoder, next, &row, &r->cause)) {
            take_row(r, &row, next->line);
        } else {
            take_other(r, next);
        }
    }
    if (r->cause.length == 0 && r->stray_line > 0) {
        refuse_strays(r);
    } else if (r->cause.length == 0 && !r->has_header) {
        text_add(&r->cause, "the file is empty");
        r->cause_line = 1;
    }
}

bool results_read_stream(FILE *stream, const char *name, const read_request *request,
                         text *problem) {
    reader r = {.name = name, .request = request, .decoder.separator = ','};
    r.source = records_open(stream, &r.cause);
    read_records(&r);
    const bool good = r.cause.length == 0;
    if (!good) {
        text_printf(problem, "%s:%" PRId64 ": %s", name,
                    r.cause_line > 0 ? r.cause_line : records_line(r.source), r.cause.bytes);
    }
    records_close(r.source);
    decoder_free(&r.decoder);
    home_hider_free(&r.hider);
    text_free(&r.cause);
    text_free(&r.stray_cause);
    return good;
}

bool results_read_file(const char *path, const read_request *request, text *problem) {
    if (strcmp(path, "-") == 0) {
        return results_read_stream(stdin, "standard input", request, problem);
    }
    FILE *const stream = fopen(path, "rb");
    if (!stream) {
        text_printf(problem, "cannot read %s: %s", path, strerror(errno));
        return false;
    }
    const bool good = results_read_stream(stream, path, request, problem);
    fclose(stream);
    return good;
}

bool results_read(const char *path, const char *needed, result_visitor visit, void *context,
                  text *problem) {
    const read_request request = {.needed = needed, .visit = visit, .context = context};
    return results_read_file(path, &request, problem);
}
