#include "reproduce/reproducer.h"

#include <inttypes.h>
#include <string.h>

#include "base/c_text.h"
#include "dataset/anonymous.h"
#include "device/turns.h"
#include "formats/writer.h"
#include "os/os.h"
#include "record/failure.h"
#include "reproduce/shrink.h"

#define EMITTING_PATIENCE_NS (120 * SECOND)
// An occasional failure is looped until it would have come this often.
enum { USUAL_RUNS = 10, EXPECTED_FAILURES = 10, MOST_RUNS = 1000000 };

// Has the benchmark print the program, which runs nothing. It refuses a command of several points,
// and one whose files are not those of the row. With no `device`, the row stands in for it.
static bool emit(reproducer *out, const invocation *point, const char *device, int64_t runs,
                 const char *folder, arena *memory, text *problem) {
    result row = out->row;
    row.detail = hide_host(memory, row.detail, row.host, false);
    text csv = {0};
    result_add_header(&csv, CSV_COMMAS);
    result_add_row(&csv, &row, CSV_COMMAS);
    char count[32];
    snprintf(count, sizeof count, "%" PRId64, MIN(runs, MOST_RUNS));
    const char *const more[] = {
        "--emit-c",           "--row", "-", "--samples", count, "--data-folder", folder,
        device ? "-d" : NULL, device,  NULL};
    text errors = {0};
    text_clear(&out->program);
    const int status =
        invocation_run(point, more, &csv, &out->program, &errors, EMITTING_PATIENCE_NS);
    if (status != 0) {
        text_add_line(problem, errors.length > 0 ? errors.bytes : "its benchmark gave no program");
    }
    text_free(&csv);
    text_free(&errors);
    return status == 0;
}

// Returns how many runs it takes for one to fail, as far as the rows tell.
static int64_t tell_of_rows(const measurement *m, text *story) {
    const int64_t run = MIN(m->failure->samples, MOST_RUNS);
    if (failure_of(m->failure) == FAILURE_DISPUTED) {
        return 1; // an earlier row may be ok, from before the other points had run
    }
    if (m->repeats > 0) {
        text_printf(story, " It is occasional: %zu of the point's %zu rows failed.", m->failures,
                    m->failures + m->repeats);
    } else if (run > 1) {
        text_printf(story, " It is occasional: the row failed in 1 of %" PRId64 " runs.", run);
    }
    // The rows that passed took many samples each.
    return MAX(run, m->repeats > 0 ? MAX(100, MIN(m->row.samples, MOST_RUNS)) : 1);
}

// Returns how many runs it takes for one to fail, or 0 if none does.
static int64_t explore(reproducer *out, invocation *point, const char *device,
                       const reproduce_settings *settings, arena *memory) {
    probing sought = {device, out->row, settings->timeout_ns,
                      saturating_sum(os_now_ns(), settings->max_time_ns), memory};
    const frequency seen = find_frequency(&sought, point, &out->row);
    if (seen.failures == 0) {
        text_printf(
            &out->story,
            seen.runs > 0
                ? "It did not come again here in %" PRId64 " runs, so it was not shrunk."
                : "The point is skipped here, or fails in another way, so it was not shrunk.",
            seen.runs);
        return 0;
    }
    const int64_t period = (seen.runs + seen.failures / 2) / seen.failures;
    if (point->runs_users_code) {
        text_add(&out->story, settings->origin
                                  ? "It came again here."
                                  : "It came again here. A user's kernel is not shrunk.");
    } else {
        shrink(&sought, point, seen.samples, &out->row, &out->story);
    }
    if (seen.is_occasional) {
        text_printf(&out->story, " It is occasional: about 1 run in %" PRId64 " fails.",
                    MAX(period, 2));
    }
    return seen.is_occasional ? MAX(period, 2) : 1;
}

bool reproducer_make(reproducer *out, const fault *f, const reproduce_settings *settings,
                     arena *memory, text *problem) {
    *out = (reproducer){.row = *f->smallest->failure, .turn = -1};
    invocation point = {0};
    bool made = invocation_parse(&point, &out->row, problem);
    const bool is_here =
        made && !settings->no_shrink && find_device(&out->device, &out->row, settings->device);
    char index[24];
    snprintf(index, sizeof index, "%" PRId64, out->device.index);
    made = made && emit(out, &point, NULL, USUAL_RUNS, settings->folder, memory, problem);
    if (made) {
        const bool resets = failure_of(&out->row) == FAILURE_RESET;
        out->can_be_run =
            is_here && !resets && (out->row.status != STATUS_TIMEOUT || settings->provoke_timeouts);
        out->turn = out->can_be_run ? take_turn(&out->device, false) : -1;
        int64_t period = out->can_be_run ? explore(out, &point, index, settings, memory) : 0;
        if (!out->can_be_run) {
            text_add(&out->story,
                     settings->no_shrink ? "It was neither shrunk nor run."
                     : !is_here ? "The device is not here, so it was neither shrunk nor run."
                     : resets   ? "It was neither shrunk nor run, since it resets the device."
                                : "It was neither shrunk nor run, since it may hang the "
                                  "device. --provoke-timeouts does both.");
        }
        if (settings->origin) {
            text_join(&out->story, " ", settings->origin);
        }
        // Unless the failure came on another device, the program is for that of the row.
        const bool on_rows_device = is_here && (period > 0 || !settings->device);
        period = period > 0 ? period : tell_of_rows(f->smallest, &out->story);
        made = emit(out, &point, on_rows_device ? index : NULL, period * EXPECTED_FAILURES,
                    settings->folder, memory, problem);
    }
    invocation_free(&point);
    return made;
}

void reproducer_add_file(text *out, const reproducer *self, const char *host, arena *memory) {
    const char *const program = self->program.bytes;
    const char *const last_lines = strstr(program, "\n// To run:") + 1;
    text comment = {0};
    text_add_bytes(&comment, program, (size_t)(last_lines - program));
    c_add_comment(&comment, "Tried:    ", self->story.bytes);
    text_add(out, hide_host(memory, comment.bytes, host, true));
    text_add(out, last_lines);
    text_free(&comment);
}

void reproducer_free(reproducer *self) {
    text_free(&self->program);
    text_free(&self->story);
    os_close(self->turn);
}
