#include "formats/output.h"

#include <errno.h>
#include <string.h>

#include "base/numbering.h"
#include "formats/reader.h"
#include "formats/records.h"

#define ADVICE "Name another file, or give --overwrite."

// These hold for the whole process, so that no command has to remember to pass them on.
static bool overwrites;
static string_list inputs;

bool option_overwrite(const option *self, const char *value, text *problem) {
    (void)self, (void)value, (void)problem;
    overwrites = true;
    return true;
}

bool output_overwrites(void) {
    return overwrites;
}

void output_protect(const char *input) {
    const char *const path = strcmp(input, "-") == 0 ? "/dev/stdin" : input;
    string_list_add(&inputs, path);
}

bool output_make_folders(const char *path) {
    text folder = {0};
    text_add_bytes(&folder, path, os_folder_length(path));
    const bool made = folder.length == 0 || os_make_folders(folder.bytes);
    text_free(&folder);
    return made;
}

// ---- The rows that a file holds

typedef struct {
    bool has_header;
    size_t count;
    numbering *kept;        // optional: gets each row
    const numbering *known; // optional: these rows are not counted
} census;

// Without the rates, which follow from the rest and which each writing rounds anew.
static uint64_t row_hash(const result *row) {
    uint64_t hash = 0;
    for (const column *c = COLUMNS; c < COLUMNS + COLUMN_COUNT; c++) {
        const cell value = result_cell(row, c);
        hash = value.kind == CELL_TEXT   ? hash_string(hash, value.string)
               : value.kind == CELL_RATE ? hash
                                         : hash_bytes(hash, &value.count, sizeof value.count);
    }
    return hash;
}

static void count_row(const result *row, void *context) {
    census *const c = context;
    if (c->kept) {
        numbering_of(c->kept, row_hash(row));
    }
    c->count += !c->known || numbering_find(c->known, row_hash(row)) == ABSENT;
}

static void note_header(const string_list *foreign, void *context) {
    (void)foreign;
    ((census *)context)->has_header = true;
}

static void ignore_doubt(const char *message, void *context) {
    (void)message, (void)context;
}

static bool take_census(census *c, FILE *stream) {
    const read_request request = {.needed = "benchmark",
                                  .visit = count_row,
                                  .header = note_header,
                                  .doubt = ignore_doubt,
                                  .context = c};
    text problem = {0};
    const bool whole = results_read_stream(stream, "", &request, &problem);
    text_free(&problem);
    return whole;
}

// As a file of raw samples does, which has no status for the reader to go by.
static bool starts_as_ours(FILE *stream) {
    static const char START[] = "benchmark,variant,device_index,";
    char line[64] = "";
    return fseek(stream, 0, SEEK_SET) == 0 && fgets(line, sizeof line, stream) &&
           strncmp(after_byte_order_marks(line), START, strlen(START)) == 0;
}

// `successor` (optional) is the draft that would take its place.
static bool would_lose_rows(const char *path, FILE *successor, text *problem) {
    FILE *const stream = fopen(path, "rb");
    if (!stream) {
        return false;
    }
    numbering kept = {0};
    if (successor && fseek(successor, 0, SEEK_SET) == 0) {
        take_census(&(census){.kept = &kept}, successor);
        fseek(successor, 0, SEEK_END);
    }
    census old = {.known = successor ? &kept : NULL};
    if (!take_census(&old, stream) && (old.has_header || starts_as_ours(stream))) {
        text_printf(problem, "%s has results, which would be lost. " ADVICE, path);
    } else if (old.count > 0) {
        text_printf(problem, "%s has %zu row%s that would be lost. " ADVICE, path, old.count,
                    old.count == 1 ? "" : "s");
    }
    fclose(stream);
    numbering_free(&kept);
    return problem->length > 0;
}

// ---- Opening

static bool is_guarded(const char *path) {
    return !overwrites && strcmp(path, "-") != 0 && strcmp(path, "/dev/stdout") != 0 &&
           os_same_path(path, path) && !os_is_stream(path);
}

static bool is_refused(const char *path, text *problem) {
    if (!is_guarded(path)) {
        return false;
    }
    for (size_t i = 0; i < inputs.count; i++) {
        if (os_same_path(inputs.items[i], path)) {
            text_printf(problem, "%s is an input, and would be replaced. " ADVICE, path);
            return true;
        }
    }
    return would_lose_rows(path, NULL, problem);
}

static exit_status written(bool done, const char *path, text *problem) {
    if (!done) {
        text_printf(problem, "cannot write %s: %s", path, strerror(errno));
    }
    return done ? EXIT_OK : EXIT_UNAVAILABLE;
}

static void require(exit_status status, const text *problem) {
    if (status != EXIT_OK) {
        die(status, "%s", text_string(problem));
    }
}

static exit_status open_draft(os_draft *draft, const char *path, text *problem) {
    return written(output_make_folders(path) && os_draft_open(draft, path), path, problem);
}

exit_status output_open(os_draft *draft, const char *path, text *problem) {
    return is_refused(path, problem) ? EXIT_BAD_INPUT : open_draft(draft, path, problem);
}

exit_status output_commit(os_draft *draft, const char *path, text *problem) {
    return written(os_draft_commit(draft), path, problem);
}

void output_check(const char *path) {
    text problem = {0};
    require(is_refused(path, &problem) ? EXIT_BAD_INPUT : EXIT_OK, &problem);
}

void output_write(const char *path, const text *content) {
    const bool to_stdout = strcmp(path, "-") == 0;
    text problem = {0};
    os_draft draft = {.stream = stdout};
    require(to_stdout ? EXIT_OK : output_open(&draft, path, &problem), &problem);
    fwrite(text_string(content), 1, content->length, draft.stream);
    require(to_stdout ? written(fflush(stdout) == 0 && !ferror(stdout), "standard output", &problem)
                      : output_commit(&draft, path, &problem),
            &problem);
}

static exit_status check_rows(os_draft *draft, const char *path, text *problem) {
    if (fflush(draft->stream) != 0) {
        return written(false, path, problem);
    }
    if (os_stream_bytes(draft->stream) > MOST_FILE_BYTES) {
        errno = EFBIG; // for the reader
        return written(false, path, problem);
    }
    return is_guarded(path) && would_lose_rows(path, draft->stream, problem) ? EXIT_BAD_INPUT
                                                                             : EXIT_OK;
}

void output_write_rows(const char *path, bool (*fill)(FILE *stream, void *context), void *context) {
    text problem = {0};
    os_held_file old = {.descriptor = -1, .lock = -1};
    const bool exists = os_same_path(path, path) && !os_is_stream(path);
    require(written(!exists || os_hold(&old, path), path, &problem), &problem);
    os_draft draft;
    require(open_draft(&draft, path, &problem), &problem);
    const bool filled = fill(draft.stream, context);
    exit_status status = filled ? check_rows(&draft, path, &problem) : EXIT_OK;
    if (filled && status == EXIT_OK) {
        status = written(os_draft_commit_over(&draft, &old), path, &problem);
    } else {
        os_draft_discard(&draft);
        os_let_go(&old);
    }
    require(status, &problem);
}
