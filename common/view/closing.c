#include "view/closing.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "os/os.h"
#include "summary/screen.h"

enum { FAILURES_SHOWN = 2 };

// Other notes are of single points, and the summary has those that bear on its figures.
#define NOTES_OF_THE_DEVICE (NOTE_BAD_EVENT_CLOCK | NOTE_THROTTLED)

static const struct {
    note_flag note;
    const char *advice;
    const char *without_size; // for a benchmark with no --size, where that differs
} ADVICE[] = {
    {NOTE_BAD_EVENT_CLOCK, "the driver's event times are wrong, so the host's clock was used. It "
                           "includes the launch: prefer large sizes, and report the driver."},
    {NOTE_CACHE_SIZED, "the data may fit in a cache. For the memory's speed, use --size large.",
     "the data may fit in a cache. For the memory's speed, use larger buffers."},
    {NOTE_TOO_SHORT, "overhead is much of the time. For a bandwidth, use a larger --size.",
     "overhead is much of the time. For a bandwidth, give it more work."},
    {NOTE_THROTTLED,
     "a limit of power or temperature held the clock down. See measured_mhz, power_w "
     "and temperature_c."},
    {NOTE_NOISY, "the median is uncertain by over 5%. Stop other work, or raise --sample-time."},
    {NOTE_UNVERIFIED,
     "its output is what the other points must match. To check it too, name an expected file."},
};

static int64_t failures_in(const tally *t) {
    int64_t count = 0;
    for (row_status status = 0; status < STATUS_COUNT; status++) {
        count += status_is_failure(status) ? t->statuses[status] : 0;
    }
    return count;
}

void tally_row(tally *t, const result *row) {
    if (status_is_failure(row->status) && t->failures_shown++ < FAILURES_SHOWN) {
        text_printf(&t->failures, "  %s: %s\n    %s -d %" PRId64 "\n", STATUS_NAMES[row->status],
                    row->detail, row->command, MAX(row->device_index, 0));
    } else if (row->status == STATUS_SKIPPED && t->first_skip.length == 0) {
        text_add(&t->first_skip, row->detail);
    }
    t->statuses[row->status]++;
    for (size_t i = 0; i < NOTE_COUNT; i++) {
        t->notes[i] += result_has_note(row, NOTE_NAMES[i]);
    }
}

exit_status tally_exit_status(const tally *t) {
    return failures_in(t) > 0           ? EXIT_FAILED_ROW
           : t->statuses[STATUS_OK] > 0 ? EXIT_OK
                                        : EXIT_NOTHING_TO_SHOW;
}

void tally_free(tally *t) {
    text_free(&t->failures);
    text_free(&t->first_skip);
}

// Adds each of `lines`, indented, and broken between words where a terminal would cut one.
static void add_indented(text *out, const char *lines) {
    const int room = os_terminal_columns(stderr);
    for (int indent = 2; *lines; lines += *lines != '\0') {
        const size_t length = words_that_fit(lines, room > 20 ? (size_t)(room - indent) : SIZE_MAX);
        text_printf(out, "%*s%.*s\n", indent, "", (int)length, lines);
        lines += length;
        indent = *lines == ' ' ? 6 : 2;
    }
}

static void add_answers(text *out, const settings *s, const job *j) {
    text lines = {0};
    for (size_t b = 0; b < s->benchmark_count; b++) {
        // A search's winners are confirmed, and the best row may be another's. Cases share a name.
        if (!s->search && !s->is_overview && (b == 0 || !s->benchmarks[b]->tuning)) {
            answers_add_closing(&j->found, s->benchmarks[b]->name, &lines);
        }
        if (j->referees[b]) {
            j->referees[b]->conclude(j->referees[b], &j->found, &lines);
        }
    }
    if (j->drift > 0) {
        text_printf(&lines,
                    "Warning: the speed drifted. An early point ran %.0f%% %s at the end of the "
                    "sweep.\n  Look for heat, power limits or other work, and use --repeat.\n",
                    100 * fabs(j->drift - 1), j->drift > 1 ? "faster" : "slower");
    }
    if (lines.length > 0 || j->winners.length > 0) {
        text_printf(out, "%s\n", j->device.name);
    }
    add_indented(out, text_string(&lines));
    text_add(out, text_string(&j->winners)); // not broken into lines, since they are for pasting
    text_free(&lines);
}

static void add_counts(text *out, const settings *s, const tally *t, int64_t elapsed_ns,
                       const char *file) {
    text counts = {0};
    for (size_t status = 0; status < STATUS_COUNT; status++) {
        if (t->statuses[status] > 0) {
            text_join(&counts, ", ", "");
            text_printf(&counts, "%" PRId64 " %s", t->statuses[status], STATUS_NAMES[status]);
        }
    }
    text_printf(out, "Rows: %s, in %s", counts.length > 0 ? counts.bytes : "none",
                readable_time(elapsed_ns).s);
    if (t->resumed > 0) {
        text_printf(out, "; %" PRId64 " were there already", t->resumed);
    }
    text_printf(out, "%s%s\n%s",
                file             ? ". Saved in "
                : s->is_overview ? ". To keep them, add -o FILE."
                                 : ".",
                file ? file : "", text_string(&t->failures));
    if (t->failures_shown > FAILURES_SHOWN) {
        text_printf(out, "  and %" PRId64 " more: see the detail column.\n",
                    t->failures_shown - FAILURES_SHOWN);
    }
    if (file && t->failures_shown > 0) {
        text_add(out, "  For a C program that shows each failure: clsweep reproduce ");
        text_add_shell_word(out, file);
        text_add(out, " --dir repro\n");
    }
    // Every device lacks something that the suite tries.
    if (t->first_skip.length > 0 && (!s->is_overview || t->statuses[STATUS_OK] == 0)) {
        text_printf(out, "  %sskipped: %s\n", t->statuses[STATUS_SKIPPED] > 1 ? "first " : "",
                    t->first_skip.bytes);
    }
    text_free(&counts);
}

static void print_screen(const job_list *jobs) {
    screen_device *const devices = allocate(jobs->count, sizeof *devices);
    for (size_t i = 1; i < jobs->count; i++) {
        devices[i - 1] = (screen_device){jobs->items[i].device.model, &jobs->items[i].found};
    }
    const size_t count = screen_keep_devices_with_lines(devices, jobs->count - 1);
    if (count > 0) {
        fputc('\n', stderr);
        screen_print(stderr, devices, count);
    }
    free(devices);
}

void summary_print(const settings *s, const job_list *jobs, const tally *t, int64_t elapsed_ns,
                   const char *file) {
    text out = {0};
    // The host's figures appear beside each device's, and alone only when there is no device.
    for (size_t i = jobs->count > 1; i < jobs->count; i++) {
        add_answers(&out, s, &jobs->items[i]);
    }
    add_counts(&out, s, t, elapsed_ns, file);
    text advice = {0};
    const bool has_size = benchmark_has_axis(s->benchmarks[0], AXIS_SIZE);
    for (size_t i = 0; i < COUNT_OF(ADVICE) && !s->rule.cold; i++) {
        const int note = __builtin_ctz(ADVICE[i].note);
        if (t->notes[note] > 0 && (!s->is_overview || (ADVICE[i].note & NOTES_OF_THE_DEVICE))) {
            text_printf(&advice, "%" PRId64 " %s: %s\n", t->notes[note], NOTE_NAMES[note],
                        has_size || !ADVICE[i].without_size ? ADVICE[i].advice
                                                            : ADVICE[i].without_size);
        }
    }
    add_indented(&out, text_string(&advice));
    text_free(&advice);
    text shown = {0};
    text_add_clean(&shown, text_string(&out));
    fprintf(stderr, "\n%s", text_string(&shown));
    text_free(&shown);
    text_free(&out);
    if (s->is_suite) {
        print_screen(jobs);
    }
}

void summary_print_interruption(const settings *s, const char *file) {
    if (!file || os_is_stream(file)) {
        complain("interrupted. A run with -o FILE can be resumed.");
        return;
    }
    text command = {0};
    text_add(&command, program_name());
    for (char *const *word = s->arguments + 1; *word; word++) {
        text_add(&command, word == s->arguments + 1 && !s->resume ? " --resume " : " ");
        text_add_shell_word(&command, *word);
    }
    complain("interrupted. What was measured is in %s. To go on:\n    %s", file, command.bytes);
    text_free(&command);
}
