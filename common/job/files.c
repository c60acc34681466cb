#include "job/files.h"

#include <errno.h>
#include <string.h>

#include "formats/writer.h"

// A raw line is the columns that find its row, then the sample.
static const char *const RAW_KEYS[] = {
    "benchmark", "variant",      "device_index",  "bytes",        "global_size", "local_size",
    "unroll",    "vector_width", "pattern_bytes", "offset_bytes", "memory",      "data",
    "params",    "repeat",       "run_id",        "clock",
};
static const char *const RAW_FIGURES[] = {"sample", "time_ns", "event_ns", "wall_ns", "queued_ns"};
enum { RAW_COLUMNS = COUNT_OF(RAW_KEYS) + COUNT_OF(RAW_FIGURES) };

void add_file_name(text *out, const char *name, const char *host) {
    for (const char *at = NULL; (at = strstr(name, "{host}")); name = at + strlen("{host}")) {
        text_add_bytes(out, name, (size_t)(at - name));
        os_add_to_file_name(out, host);
    }
    text_add(out, name);
}

static void open_file(appender *file, const char *name, const char *host) {
    text path = {0};
    add_file_name(&path, name, host);
    warn_if_not_named_csv(text_string(&path));
    appender_open(file, text_string(&path));
    text_free(&path);
}

void files_open(output_files *files, const settings *s, const char *host) {
    if (s->output && s->raw && strcmp(s->output, s->raw) == 0) {
        die(EXIT_BAD_INPUT, "--raw needs a file of its own, not the one that -o names");
    }
    if (s->resume && os_is_stream(s->output)) {
        die(EXIT_BAD_INPUT, "cannot resume: %s is a pipe or a device, which keeps no rows",
            s->output);
    }
    if (s->output) {
        result_add_header(&files->results.header, CSV_COMMAS);
        files->results.holds_results = true;
        open_file(&files->results, s->output, host);
    }
    if (s->raw) {
        cell names[RAW_COLUMNS];
        for (size_t i = 0; i < RAW_COLUMNS; i++) {
            names[i] = text_cell(i < COUNT_OF(RAW_KEYS) ? RAW_KEYS[i]
                                                        : RAW_FIGURES[i - COUNT_OF(RAW_KEYS)]);
        }
        cells_add_csv(&files->raw.header, names, RAW_COLUMNS, CSV_COMMAS);
        open_file(&files->raw, s->raw, host);
    }
}

static bool flush_lines(const appender *file, text *lines) {
    const bool added = appender_add(file, lines);
    text_clear(lines);
    return added;
}

static bool add_samples(output_files *files, const result *row, const sample *samples,
                        size_t count) {
    cell cells[RAW_COLUMNS];
    for (size_t i = 0; i < COUNT_OF(RAW_KEYS); i++) {
        cells[i] = result_cell(row, column_named(RAW_KEYS[i]));
    }
    const bool by_events = strcmp(row->clock, "event") == 0;
    for (size_t i = 0; i < count; i++) {
        const sample *const one = &samples[i];
        const int64_t figures[] = {(int64_t)i + 1, by_events ? one->event_ns : one->wall_ns,
                                   one->event_ns, one->wall_ns, one->queued_ns};
        for (size_t f = 0; f < COUNT_OF(figures); f++) {
            cells[COUNT_OF(RAW_KEYS) + f] = count_cell(CELL_COUNT, figures[f]);
        }
        cells_add_csv(&files->lines, cells, RAW_COLUMNS, CSV_COMMAS);
        if (files->lines.length >= MIB && !flush_lines(&files->raw, &files->lines)) {
            return false;
        }
    }
    return flush_lines(&files->raw, &files->lines);
}

static bool add_row(output_files *files, const result *row) {
    result_add_row(&files->lines, row, CSV_COMMAS);
    const bool added =
        appender_begin(&files->results) && flush_lines(&files->results, &files->lines);
    appender_end(&files->results, added);
    return added;
}

// A row and its samples are kept together or not at all, so --resume leaves no gap in either file.
void files_add(output_files *files, const result *row, const sample *samples, size_t sample_count) {
    const bool has_samples = files->raw.path && row->status == STATUS_OK;
    const appender *failed = NULL;
    if (has_samples &&
        !(appender_begin(&files->raw) && add_samples(files, row, samples, sample_count))) {
        failed = &files->raw;
    } else if (files->results.path && !add_row(files, row)) {
        failed = &files->results;
    }
    if (has_samples) {
        appender_end(&files->raw, !failed);
    }
    if (failed) {
        die(EXIT_UNAVAILABLE, "cannot write %s: %s. The rows that it has are whole.", failed->path,
            strerror(errno));
    }
}

void files_close(output_files *files) {
    appender_close(&files->results);
    appender_close(&files->raw);
    text_free(&files->lines);
}
