#include "recorder/account.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "measure/statistics.h"
#include "opencl/api.h"

enum { MOST_KERNELS_SHOWN = 20, MOST_REASONS_SHOWN = 10 };

static const tally *tally_of(const journal *j, const journal_entry *e) {
    return &j->board->tallies[e->seen.slot];
}

// Has no samples when no launch was timed, or when the clock cannot be trusted.
static statistics times_of(const tally *t) {
    int64_t times_ns[MOST_TIMES];
    size_t count = 0;
    for (size_t i = 0; i < MOST_TIMES; i++) {
        times_ns[count] = t->times_ns[i];
        count += times_ns[count] > 0;
    }
    return (int64_t)count > t->bad_times ? statistics_of(times_ns, count) : (statistics){0};
}

static outcome outcome_of(const journal *j, const journal_entry *e) {
    const tally *const t = tally_of(j, e);
    outcome timed = {.by_events = true,
                     .time = times_of(t),
                     .wall_ns = ABSENT,
                     .queued_ns = ABSENT,
                     .first_ns = ABSENT,
                     .build_ns = ABSENT};
    if (t->error != 0) {
        return outcome_failed(FAILURE_CALL, "a launch failed with %s (%d)", error_name(t->error),
                              t->error);
    }
    if (e->failure.length > 0) {
        return outcome_failed(FAILURE_CRASH, "%s", e->failure.bytes);
    }
    if (timed.time.samples == 0) {
        return outcome_failed(FAILURE_UNSUPPORTED, "%s",
                              t->bad_times > 0
                                  ? "the driver's events have no times that can be true"
                                  : "the application ended before a launch was timed");
    }
    timed.time.samples = t->launches;
    timed.notes = NOTE_UNVERIFIED;
    return timed;
}

// One that only the application's own environment offers has no more than its names.
static device_info device_of(const device_note *seen, const device_list *devices) {
    device_info named = {.index = ABSENT, .type = DEVICE_OTHER};
    text driver = {0};
    add_driver(&driver, seen);
    copy_line(named.name, sizeof named.name, seen->name);
    copy_line(named.model, sizeof named.model, seen->name);
    copy_line(named.platform, sizeof named.platform, seen->platform);
    copy_line(named.driver, sizeof named.driver, text_string(&driver));
    text_free(&driver);
    for (size_t i = 0; i < devices->count; i++) {
        const device_info *const d = &devices->items[i];
        if (strcmp(d->name, named.name) == 0 && strcmp(d->driver, named.driver) == 0 &&
            d->slot == seen->slot) {
            return *d;
        }
    }
    return named;
}

static int64_t product(const int64_t *sides, int64_t dimensions) {
    int64_t total = 1;
    for (int64_t d = 0; d < dimensions; d++) {
        total = saturating_product(total, sides[d]);
    }
    return total;
}

static void describe_launch(point_row *row, const sighting *seen) {
    const launch_shape *const shape = &seen->shape;
    text value = {0};
    add_sides(&value, shape->global, shape->dimensions);
    params_add(&row->params, "global", value.bytes);
    text_clear(&value);
    add_sides(&value, shape->local, shape->dimensions);
    params_add(&row->params, "local", shape->local[0] > 0 ? value.bytes : "auto");
    text_clear(&value);
    text_printf(&value, "h%012" PRIx64, seen->identity >> 16);
    params_add(&row->params, "source", value.bytes);
    text_free(&value);
    row->record.params = row->params.bytes;
    row->record.bytes = seen->largest_bytes > 0 ? seen->largest_bytes : ABSENT;
    row->record.global_size = product(shape->global, shape->dimensions);
    row->record.local_size = product(shape->local, shape->dimensions);
}

void account_write_rows(const journal *j, const device_list *devices, const run_facts *facts,
                        const char *label, output_files *files) {
    for (size_t i = 0; i < j->count; i++) {
        const journal_entry *const e = j->entries[i];
        const device_info device = device_of(&e->seen.device, devices);
        char kernel[NAME_BYTES];
        copy_line(kernel, sizeof kernel, e->seen.kernel);
        point_row row;
        row_open_bare(&row, facts, label, &device, 1);
        row.unit = UNIT_NS;
        row.record.benchmark = "record";
        row.record.variant = kernel;
        describe_launch(&row, &e->seen);
        if (e->has_case) {
            text path = {0};
            text_printf(&path, "%s/%s.json", j->archive.folder, e->stem);
            text_add(&row.command, "clsweep-kernel ");
            text_add_shell_word(&row.command, path.bytes);
            text_free(&path);
        }
        const outcome measured = outcome_of(j, e);
        files_add(files, row_finish(&row, &measured), NULL, 0);
        row_close(&row);
    }
}

// All launches of the kernels with one name.
typedef struct {
    const char *kernel;
    int64_t launches, distinct, total_ns;
} share;

static int by_falling_time(const void *a, const void *b) {
    const share *const first = a;
    const share *const second = b;
    const int order = ORDER(second->total_ns, first->total_ns);
    return order != 0 ? order : strcmp(first->kernel, second->kernel);
}

static void add_share(share *sum, const share *part) {
    sum->launches += part->launches;
    sum->distinct += part->distinct;
    sum->total_ns = saturating_sum(sum->total_ns, part->total_ns);
}

static void print_table(const share *shares, size_t count, int64_t total_ns) {
    static const sheet_column HEADINGS[] = {
        {.heading = "kernel"},   {.heading = "share"},    {.heading = "time"},
        {.heading = "launches"}, {.heading = "distinct"},
    };
    sheet *const table =
        sheet_open(stderr, &(sheet_style){.format = FORMAT_TABLE}, HEADINGS, COUNT_OF(HEADINGS));
    for (const share *s = shares; WITHIN(s, shares, count); s++) {
        char percent[16] = "";
        if (s->total_ns > 0) {
            snprintf(percent, sizeof percent, "%.1f%%",
                     100 * (double)s->total_ns / (double)total_ns);
        }
        cell part = text_cell(percent);
        part.is_figure = true;
        sheet_row(table, (cell[]){text_cell(s->kernel), part,
                                  count_cell(CELL_NS, s->total_ns > 0 ? s->total_ns : ABSENT),
                                  count_cell(CELL_COUNT, s->launches),
                                  count_cell(CELL_COUNT, s->distinct)});
    }
    sheet_close(table);
}

static void print_shares(const journal *j) {
    share *const shares = allocate(j->count, sizeof *shares);
    size_t count = 0;
    share all = {0};
    bool has_bad_clock = false;
    for (size_t i = 0; i < j->count; i++) {
        const tally *const t = tally_of(j, j->entries[i]);
        const statistics time = times_of(t);
        const share one = {.launches = t->launches,
                           .distinct = 1,
                           .total_ns = saturating_product(time.mean_ns, t->launches)};
        has_bad_clock |= time.samples == 0 && t->bad_times > 0;
        size_t at = 0;
        while (at < count && strcmp(shares[at].kernel, j->entries[i]->seen.kernel) != 0) {
            at++;
        }
        count += at == count;
        shares[at].kernel = j->entries[i]->seen.kernel;
        add_share(&shares[at], &one);
        add_share(&all, &one);
    }
    qsort(shares, count, sizeof *shares, by_falling_time);
    for (; count > MOST_KERNELS_SHOWN; count--) {
        add_share(&shares[count - 2], &shares[count - 1]);
        shares[count - 2].kernel = "(the others)";
    }
    print_table(shares, count, all.total_ns);
    if (has_bad_clock) {
        complain("the driver's events have no times that can be true, so some are left out");
    }
    free(shares);
}

static void print_cases(const journal *j) {
    size_t missing = 0;
    for (size_t i = 0; i < j->count; i++) {
        const journal_entry *const e = j->entries[i];
        if (e->failure.length > 0) {
            complain("%s/%s.json has its inputs, but %s", j->archive.folder, e->stem,
                     e->failure.bytes);
        } else if (!e->has_case && missing++ < MOST_REASONS_SHOWN) {
            complain("%s was not recorded: %s", e->stem, e->reason.bytes);
        }
    }
    complain("%s has %zu of %zu distinct launches, in %s, with the application's data and code.%s",
             j->archive.folder, j->count - missing, j->count, readable_bytes(j->archive.bytes).s,
             missing > MOST_REASONS_SHOWN ? " Its .txt files say why the others are missing." : "");
}

// Launches are not waited for, so the one that did the harm may be a little earlier.
static void print_last_launch(const journal *j) {
    for (size_t i = 0; i < j->count; i++) {
        const journal_entry *const e = j->entries[i];
        const int64_t before = tally_of(j, e)->launches - 1;
        if (e->seen.slot == j->board->latest_slot && before > j->skipped_launches) {
            complain("the last launch was %s. --skip %" PRId64 " records that very one.", e->stem,
                     before);
        }
    }
}

static void print_absence(const journal *j) {
    text names = {0};
    for (size_t i = 0; i < j->kernels_seen.count; i++) {
        text_join(&names, " ", j->kernels_seen.items[i]);
    }
    for (size_t i = 0; names.length > 0 && i < j->kernels.count; i++) {
        if (string_list_find(&j->kernels_seen, j->kernels.items[i]) == j->kernels_seen.count) {
            complain("no kernel was called %s. There were: %s", j->kernels.items[i], names.bytes);
        }
    }
    if (j->processes == 0) {
        complain("no OpenCL call was seen. The application may need an option to use OpenCL, or "
                 "have handed its work to a copy that was already running. It is also out of sight "
                 "if it runs in a sandbox or as another user, clears its environment, or calls a "
                 "driver without the OpenCL loader, as it does under oclgrind.");
    } else if (names.length == 0) {
        complain("the application used OpenCL, but launched no kernel. It may have found no device "
                 "that it likes: OpenCV takes a CPU only with OPENCV_OPENCL_DEVICE=:CPU:");
    }
    text_free(&names);
}

void account_print(const journal *j, ending end, bool quiet) {
    if (j->count > 0 && !quiet) {
        print_shares(j);
    }
    print_absence(j);
    if (j->board->unlisted > 0) {
        complain("%" PRId64 " launches are left out, since the limit is %d distinct ones",
                 j->board->unlisted, MOST_DISTINCT);
    }
    if (j->archive.folder && j->count > 0) {
        print_cases(j);
    }
    if (end.signal_number != 0) {
        complain("the application was killed by signal %d", end.signal_number);
        print_last_launch(j);
    }
}
