#include "run/files.h"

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
        text_printf(out, "%.*s%s", (int)(at - name), name, host);
    }
    text_add(out, name);
}

static void open_file(appender *file, const char *name, const char *host, text *header) {
    text path = {0};
    add_file_name(&path, name, host);
    appender_open(file, text_string(&path), text_string(header));
    text_free(&path);
    text_clear(header);
}

void files_open(output_files *files, const settings *s, const char *host) {
    if (s->output && s->raw && strcmp(s->output, s->raw) == 0) {
        die(EXIT_BAD_INPUT, "--raw needs a file of its own, not the one that -o names");
    }
    if (s->output) {
        result_add_header(&files->lines, CSV_COMMAS);
        open_file(&files->results, s->output, host, &files->lines);
    }
    if (s->raw) {
        cell names[RAW_COLUMNS];
        for (size_t i = 0; i < RAW_COLUMNS; i++) {
            names[i] = text_cell(i < COUNT_OF(RAW_KEYS) ? RAW_KEYS[i]
                                                        : RAW_FIGURES[i - COUNT_OF(RAW_KEYS)]);
        }
        cells_add_csv(&files->lines, names, RAW_COLUMNS, CSV_COMMAS);
        open_file(&files->raw, s->raw, host, &files->lines);
    }
}

static void flush_lines(const appender *file, text *lines) {
    if (!appender_add(file, lines)) {
        die(EXIT_UNAVAILABLE, "cannot write %s: %s. The rows that it has are whole.", file->path,
            strerror(errno));
    }
    text_clear(lines);
}

static void add_samples(output_files *files, const result *row, const sample *samples,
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
        if (files->lines.length >= MIB || i + 1 == count) {
            flush_lines(&files->raw, &files->lines);
        }
    }
}

void files_add(output_files *files, const result *row, const sample *samples, size_t sample_count) {
    if (files->results.path) {
        result_add_row(&files->lines, row, CSV_COMMAS);
        flush_lines(&files->results, &files->lines);
    }
    if (files->raw.path && row->status == STATUS_OK) {
        add_samples(files, row, samples, sample_count);
    }
}

void files_close(output_files *files) {
    appender_close(&files->results);
    appender_close(&files->raw);
    text_free(&files->lines);
}
