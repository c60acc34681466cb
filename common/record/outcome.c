#include "record/outcome.h"

#include <math.h>

const char *const NOTE_NAMES[NOTE_COUNT] = {
    "cache-sized", "zero-copy",  "noisy",   "too-short", "bad-event-clock", "looped",
    "split",       "unverified", "partial", "all-nan",   "fallback",        "throttled"};

const char *const PHASE_NAMES[PHASE_COUNT] = {
    "opening the device", "checking the event clock",
    "setting up",         "building the kernel",
    "warming up",         "sampling",
    "verifying",          "releasing resources",
    "holding memory",     "listing devices",
};

outcome outcome_failed(failure_kind kind, const char *format, ...) {
    outcome failed = {.status = failure_status(kind), .kind = kind};
    text detail = {0};
    va_list args;
    va_start(args, format);
    text_vprintf(&detail, format, args);
    va_end(args);
    copy_line(failed.detail, sizeof failed.detail, text_string(&detail));
    text_free(&detail);
    return failed;
}

void outcome_preface(outcome *failed, const char *format, ...) {
    text detail = {0};
    va_list args;
    va_start(args, format);
    text_vprintf(&detail, format, args);
    va_end(args);
    text_add(&detail, failed->detail);
    copy_line(failed->detail, sizeof failed->detail, text_string(&detail));
    text_free(&detail);
}

void outcome_describe(const outcome *measured, result *row, text *notes) {
    row->status = (row_status)measured->status;
    row->failure = failure_name(measured->kind);
    row->detail = measured->detail;
    if (row->status != STATUS_OK) {
        row->samples = measured->runs > 0 ? measured->runs : ABSENT;
        return;
    }
    text_clear(notes);
    for (size_t i = 0; i < NOTE_COUNT; i++) {
        if (measured->notes & (1U << i)) {
            text_join(notes, " ", NOTE_NAMES[i]);
        }
    }
    row->notes = text_string(notes);
    row->median_ns = measured->time.median_ns;
    row->ci_low_ns = measured->time.ci_low_ns;
    row->ci_high_ns = measured->time.ci_high_ns;
    row->min_ns = measured->time.min_ns;
    row->p95_ns = measured->time.p95_ns;
    row->mean_ns = measured->time.mean_ns;
    row->stddev_ns = measured->time.stddev_ns;
    row->samples = measured->time.samples;
    row->clock = measured->by_events ? "event" : "host";
    row->wall_ns = measured->wall_ns;
    row->queued_ns = measured->queued_ns;
    row->first_ns = measured->first_ns;
    row->build_ns = measured->build_ns;
    const readings *const read = &measured->sensors;
    row->measured_mhz = read->clock_mhz > 0 ? read->clock_mhz : ABSENT;
    row->power_w = read->power_mw > 0 ? read->power_mw / 1000.0 : NAN;
    row->temperature_c = read->temperature_c > 0 ? read->temperature_c : ABSENT;
    row->link = read->link;
    if (measured->bytes_moved > 0 && row->median_ns > 0) {
        row->bytes_moved = measured->bytes_moved;
        row->gb_per_s = (double)row->bytes_moved / (double)row->median_ns;
    }
}
