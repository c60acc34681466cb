#include "run/supervisor.h"

#include <errno.h>
#include <string.h>

#include "base/units.h"
#include "run/files.h"
#include "run/progress.h"
#include "run/resume.h"
#include "run/row.h"
#include "run/summary.h"
#include "run/turns.h"
#include "run/view.h"
#include "worker/link.h"

enum { MOST_TIMEOUTS_IN_A_ROW = 3 };
#define DRIFT_THRESHOLD 1.15

typedef struct {
    const settings *settings;
    row_maker rows;
    output_files files;
    view view;
    earlier_rows earlier;
    progress progress;
    tally tally;
    int view_error; // errno of standard output's first failure
    bool let_go;    // a signal ended a hold, which is no failure
} supervisor;

// One pass over one device's sweeps.
typedef struct {
    supervisor *all;
    job *job;
    int64_t repeat;
    worker_link link;
    const char *benchmark;
    int64_t measured;
    request yardstick; // an early, steady point, to run again at the end
    statistics yardstick_time;
    bool yardstick_in_cache;
} pass;

static bool should_stop(const supervisor *all) {
    // A reader that went away is no reason to abandon the file.
    return os_caught_signal() || all->let_go || (all->view_error && !all->files.results.path);
}

static void show_progress(void *context, phase now) {
    const pass *const p = context;
    progress_show(&p->all->progress, p->benchmark, PHASE_NAMES[now]);
}

static void show_lines(void *context, const char *lines) {
    progress_hide(&((pass *)context)->all->progress);
    fputs(lines, stderr);
}

static void record(pass *p, const sweep *from, const plan *planned, const outcome *o) {
    supervisor *const all = p->all;
    const result *const row = row_finish(&all->rows, o);
    progress_hide(&all->progress);
    files_add(&all->files, row, p->link.samples, p->link.sample_count);
    if (!all->view_error && !view_row(&all->view, from, row)) {
        all->view_error = errno;
    }
    tally_row(&all->tally, row, o->notes);
    findings_add(&p->job->found, planned, row, o->notes);
}

static void wait_to_let_go(const pass *p) {
    const int64_t hold_ns = p->all->settings->hold_ns;
    const int64_t start = os_now_ns();
    int input = 0;
    while (!os_caught_signal() && (p->link.in_process || !os_has_ended(&p->link.process))) {
        const int64_t left_ns = hold_ns == ABSENT ? INT64_MAX : hold_ns - (os_now_ns() - start);
        char typed = 0;
        const int64_t got = os_receive(input, &typed, 1, MIN(left_ns, 200 * MILLISECOND));
        if (left_ns <= 0 || typed == '\n') {
            return;
        }
        input = got == 0 ? -1 : input; // at the end of input, keep holding
    }
}

// Keeps a point's memory until the user lets go. A second row tells of any change to it.
static void hold(pass *p, const sweep *from, const plan *planned) {
    const bool quiet = p->all->settings->quiet;
    if (!quiet) {
        complain("holding %s on %s. Return or Ctrl-C lets go.", readable_bytes(planned->p.size).s,
                 planned->device->name);
    }
    wait_to_let_go(p);
    p->all->let_go = os_caught_signal() != 0;
    os_forget_signal();
    outcome after;
    if (link_ask(&p->link, (request){.kind = REQUEST_RELEASE}, &after) &&
        after.status != STATUS_OK) {
        const outcome changed = outcome_failed(after.status, "on release, %s", after.detail);
        row_begin(&p->all->rows, planned, p->repeat);
        record(p, from, planned, &changed);
    } else if (!quiet && !os_caught_signal()) {
        progress_hide(&p->all->progress);
        complain("released. The contents were unchanged.");
    }
}

static bool is_resumed(supervisor *all, const result *row, const plan *planned) {
    const earlier_row *const found = earlier_rows_find(&all->earlier, row);
    if (!earlier_row_stands(found, planned, all->settings->retry_failed)) {
        return false;
    }
    all->tally.statuses[found->status]++;
    all->tally.resumed++;
    return true;
}

// The answers that a resumed sweep is held against went with the run that found them. Unless their
// points run again, with no row, a wrong point could become the standard.
static void recover_first_answers(pass *p, int64_t sweep_index) {
    const sweep *const from = &p->job->sweeps[sweep_index];
    for (int64_t index = 0; index < from->count && !should_stop(p->all); index++) {
        plan planned = plan_make(from, index);
        const earlier_row *const found =
            earlier_rows_find(&p->all->earlier, row_begin(&p->all->rows, &planned, 1));
        if (found && found->unverified && planned.held_against_first) {
            link_ask(&p->link, (request){REQUEST_MEASURE, sweep_index, index}, &(outcome){0});
        }
        plan_free(&planned);
    }
}

// A point that fits in a cache only stands in until a larger one comes: in a shared cache its speed
// moves severalfold with no change in the device.
static void consider_as_yardstick(pass *p, request r, const outcome *o) {
    const bool steady =
        o->time.samples > 1 && o->time.median_ns > 100 * MICROSECOND && !(o->notes & NOTE_NOISY);
    const bool in_cache = o->notes & NOTE_CACHE_SIZED;
    if (steady && (p->yardstick_time.samples == 0 || (p->yardstick_in_cache && !in_cache))) {
        p->yardstick = r;
        p->yardstick_time = o->time;
        p->yardstick_in_cache = in_cache;
        p->measured = 0;
    }
}

static void measure(pass *p, request r, const plan *planned) {
    const sweep *const from = &p->job->sweeps[r.sweep];
    if (planned->held_against_first && p->all->earlier.count > 0 && !p->job->has_first_answers) {
        recover_first_answers(p, r.sweep);
        p->job->has_first_answers = true;
        row_begin(&p->all->rows, planned, p->repeat);
    }
    outcome o;
    if (planned->skip.length > 0) {
        o = outcome_failed(STATUS_SKIPPED, "%s", planned->skip.bytes);
    } else if (p->job->timeouts_in_a_row >= MOST_TIMEOUTS_IN_A_ROW) {
        o = outcome_failed(STATUS_SKIPPED, "the device was given up after three timeouts in a row");
    } else if (link_ask(&p->link, r, &o)) {
        p->job->timeouts_in_a_row = o.status == STATUS_TIMEOUT ? p->job->timeouts_in_a_row + 1 : 0;
        p->all->progress.timed++;
        p->measured++;
    } else {
        return;
    }
    record(p, from, planned, &o);
    if (o.status == STATUS_OK && from->benchmark->holds) {
        hold(p, from, planned);
    } else if (o.status == STATUS_OK) {
        consider_as_yardstick(p, r, &o);
    }
}

// Runs the yardstick again. Only the summary tells of it, so a quiet run does without.
static void check_drift(pass *p) {
    const statistics *const before = &p->yardstick_time;
    outcome after;
    if (p->all->settings->quiet || before->samples == 0 || p->measured < 2 || should_stop(p->all) ||
        p->job->timeouts_in_a_row > 0 || !link_ask(&p->link, p->yardstick, &after) ||
        after.status != STATUS_OK) {
        return;
    }
    // Even the nearer ends of the two intervals must be this far apart.
    if ((double)after.time.ci_low_ns > DRIFT_THRESHOLD * (double)before->ci_high_ns ||
        (double)before->ci_low_ns > DRIFT_THRESHOLD * (double)after.time.ci_high_ns) {
        p->job->drift = (double)before->median_ns / (double)after.time.median_ns;
    }
}

static void run_pass(supervisor *all, job *j, int64_t repeat) {
    const settings *const s = all->settings;
    pass p = {.all = all, .job = j, .repeat = repeat};
    p.link = (worker_link){.work = {j->sweeps, s->rule, s->raw != NULL},
                           .timeout_ns = s->timeout_ns,
                           .in_process = s->in_process,
                           .on_progress = show_progress,
                           .on_lines = show_lines,
                           .context = &p};
    const int64_t before_turn = os_now_ns();
    const int turn = s->no_lock || s->benchmarks[0]->holds ? -1 : take_turn(&j->device, s->quiet);
    all->progress.started_ns += os_now_ns() - before_turn;
    for (size_t b = 0; b < s->benchmark_count; b++) {
        const sweep *const from = &j->sweeps[b];
        p.benchmark = from->benchmark->name;
        for (int64_t position = 0; position < from->count && !should_stop(all); position++) {
            const request r = {REQUEST_MEASURE, (int64_t)b, sweep_order(from, repeat, position)};
            plan planned = plan_make(from, r.index);
            if (!is_resumed(all, row_begin(&all->rows, &planned, repeat), &planned)) {
                measure(&p, r, &planned);
            }
            plan_free(&planned);
            all->progress.done++;
        }
    }
    check_drift(&p);
    progress_hide(&all->progress);
    link_stop(&p.link);
    os_close(turn);
}

exit_status supervise(const settings *s, job_list *jobs, FILE *results) {
    supervisor all = {.settings = s};
    const int64_t start = os_now_ns();
    row_maker_open(&all.rows, s);
    view_open(&all.view, results, s, jobs);
    files_open(&all.files, s, text_string(&all.rows.host));
    if (s->resume) {
        earlier_rows_load(&all.earlier, all.files.results.path);
    }
    all.progress = progress_for(jobs->rows, s->quiet);
    for (int64_t repeat = 1; repeat <= s->repeats; repeat++) {
        for (size_t i = 0; i < jobs->count && !should_stop(&all); i++) {
            if (jobs->items[i].points > 0) {
                run_pass(&all, &jobs->items[i], repeat);
            }
        }
    }
    if (!view_close(&all.view) && !all.view_error) {
        all.view_error = errno;
    }
    exit_status status = tally_exit_status(&all.tally);
    if (all.view_error && !(all.view_error == EPIPE && all.files.results.path)) {
        if (all.view_error != EPIPE) {
            complain("cannot write standard output: %s", strerror(all.view_error));
        }
        status = EXIT_UNAVAILABLE;
    } else if (!s->quiet) {
        summary_print(s, jobs, &all.tally, os_now_ns() - start, all.files.results.path);
    }
    tally_free(&all.tally);
    earlier_rows_free(&all.earlier);
    files_close(&all.files);
    row_maker_close(&all.rows);
    return status;
}
