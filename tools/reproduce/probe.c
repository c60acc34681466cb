#include "reproduce/probe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats/reader.h"
#include "formats/records.h"
#include "os/os.h"
#include "record/failure.h"
#include "reproduce/faults.h"

#define LISTING_PATIENCE_NS (120 * SECOND)

// The caller closes it.
static FILE *stream_of(const text *content) {
    FILE *const stream = os_scratch_stream();
    if (!stream || fputs(text_string(content), stream) < 0 || fseek(stream, 0, SEEK_SET) != 0) {
        die(EXIT_UNAVAILABLE, "cannot make a temporary file in %s", os_temporary_folder());
    }
    return stream;
}

typedef struct {
    probing *sought;
    probe_verdict verdict;
    result *row;
} reading;

static void judge_row(const result *row, void *context) {
    reading *const r = context;
    if (r->verdict == PROBE_FAILS || strcmp(row->variant, r->row->variant) != 0) {
        return;
    }
    if (has_same_symptom(&r->sought->failure, row)) {
        r->verdict = PROBE_FAILS;
        *r->row = arena_copy_row(r->sought->memory, row, r->row);
    } else if (row->status == STATUS_TIMEOUT || failure_of(row) == FAILURE_RESET) {
        r->sought->deadline_ns = 0;
    } else if (row->status == STATUS_OK) {
        r->verdict = PROBE_PASSES;
    }
}

probe_verdict probe(probing *self, const invocation *point, int64_t samples, result *row) {
    char count[32];
    char seconds[32];
    snprintf(count, sizeof count, "%" PRId64, samples);
    snprintf(seconds, sizeof seconds, "%.3f", (double)self->timeout_ns / SECOND);
    // clsweep-hold would keep its memory until it is told to let go.
    const bool holds = strcmp(row->benchmark, "hold") == 0;
    const char *const more[] = {"-d",
                                self->device,
                                "--verify",
                                "all",
                                "--samples",
                                count,
                                "--timeout",
                                seconds,
                                "--format",
                                "csv",
                                "--quiet",
                                "--no-lock",
                                holds ? "--seconds=0.001" : NULL,
                                NULL};
    text rows = {0};
    text ignored = {0};
    invocation_run(point, more, &(text){0}, &rows, &ignored, INT64_MAX);
    reading r = {self, PROBE_OTHERWISE, row};
    FILE *const stream = stream_of(&rows);
    results_read_stream(stream, "a try", &(read_request){"detail", judge_row, .context = &r},
                        &ignored);
    fclose(stream);
    text_free(&rows);
    text_free(&ignored);
    return r.verdict;
}

bool probing_has_time(const probing *self) {
    return os_now_ns() < self->deadline_ns;
}

bool find_device(device_info *out, const result *row, const char *wish) {
    text program = {0};
    text listed = {0};
    text errors = {0};
    add_sibling(&program, "devices");
    const char *const arguments[] = {
        program.bytes,
        "--format=csv",
        "--no-header",
        "--columns=device_index,device,driver,device_bus,device_type,platform_device",
        wish ? "-d" : NULL,
        wish,
        NULL};
    os_filter(arguments, &(text){0}, &listed, &errors, LISTING_PATIENCE_NS);
    FILE *const stream = stream_of(&listed);
    record_source *const source = records_open(stream, &errors);
    int best = 0;
    for (const record *r = NULL; (r = records_next(source, ',')) && r->count == 6;) {
        const char *const name = r->fields[1] + (*r->fields[1] == '\'' && *row->device != '\'');
        const int likeness = strcmp(name, row->device) != 0
                                 ? wish != NULL
                                 : 2 + 2 * (strcmp(r->fields[2], row->driver) == 0) +
                                       (strcmp(r->fields[3], row->device_bus) == 0);
        if (likeness > best) {
            best = likeness;
            *out = (device_info){.index = strtoll(r->fields[0], NULL, 10),
                                 .type = strcmp(r->fields[4], DEVICE_TYPE_NAMES[DEVICE_CPU]) == 0
                                             ? DEVICE_CPU
                                             : DEVICE_OTHER,
                                 .slot = (uint32_t)strtoll(r->fields[5], NULL, 10)};
            copy_line(out->name, sizeof out->name, name);
            copy_line(out->bus, sizeof out->bus, r->fields[3]);
        }
    }
    records_close(source);
    fclose(stream);
    text_free(&program);
    text_free(&listed);
    text_free(&errors);
    return best > 0;
}
