#include "run/pass.h"

#include <errno.h>
#include <stdlib.h>

#include "base/units.h"
#include "run/rounds.h"
#include "run/turns.h"

enum { MOST_TIMEOUTS_IN_A_ROW = 3 };
#define DRIFT_THRESHOLD 1.15

typedef struct {
    supervisor *all;
    job *job;
    int64_t repeat;
    worker_link link;
    int64_t measured;
    request yardstick; // an early, steady point, to run again at the end
    statistics yardstick_time;
    bool yardstick_in_cache;
} pass;

bool should_stop(const supervisor *all) {
    // A reader that went away is no reason to abandon the file.
    return os_caught_signal() || all->let_go || (all->view_error && !all->files.results.path);
}

static void show_progress(void *context, phase now) {
    const pass *const p = context;
    progress_show(&p->all->progress, PHASE_NAMES[now]);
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

static bool is_given_up(const job *j) {
    return j->timeouts_in_a_row >= MOST_TIMEOUTS_IN_A_ROW;
}

static void measure(pass *p, const waiting_point *w, const plan *planned) {
    const request r = w->r;
    const sweep *const from = &p->job->sweeps[r.sweep];
    if (planned->held_against_first && p->all->earlier.count > 0 && !p->job->has_first_answers) {
        recover_first_answers(p, r.sweep);
        p->job->has_first_answers = true;
        row_begin(&p->all->rows, planned, p->repeat);
    }
    outcome o = w->early;
    if (planned->skip.length > 0) {
        o = outcome_failed(STATUS_SKIPPED, "%s", planned->skip.bytes);
    } else if (o.status == STATUS_OK && is_given_up(p->job)) {
        o = outcome_failed(STATUS_SKIPPED, "the device was given up after three timeouts in a row");
    } else if (o.status != STATUS_OK || link_ask(&p->link, r, &o)) {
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

// The benchmarks follow each other, and each has this repeat's order.
static request request_at(const pass *p, int64_t position) {
    int64_t b = 0;
    for (; position >= p->job->sweeps[b].count; b++) {
        position -= p->job->sweeps[b].count;
    }
    return (request){REQUEST_MEASURE, b, sweep_order(&p->job->sweeps[b], p->repeat, position)};
}

static void run_early_rounds(pass *p, waiting_point *batch, size_t count) {
    supervisor *const all = p->all;
    for (waiting_point *w = batch; w < batch + count; w++) {
        plan planned = plan_make(&p->job->sweeps[w->r.sweep], w->r.index);
        const earlier_row *const found =
            earlier_rows_find(&all->earlier, row_begin(&all->rows, &planned, p->repeat));
        w->wanted = planned.skip.length == 0 &&
                    !earlier_row_stands(found, &planned, all->settings->retry_failed);
        plan_free(&planned);
    }
    rounds_run(batch, count, &p->link, &all->progress);
}

static void run_point(pass *p, const waiting_point *w) {
    supervisor *const all = p->all;
    plan planned = plan_make(&p->job->sweeps[w->r.sweep], w->r.index);
    all->progress.benchmark = planned.benchmark->name;
    if (!is_resumed(all, row_begin(&all->rows, &planned, p->repeat), &planned)) {
        measure(p, w, &planned);
    }
    plan_free(&planned);
    all->progress.done++;
    all->progress.ahead -= w->credit;
}

void run_pass(supervisor *all, job *j, int64_t repeat) {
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
    const size_t in_rounds = rounds_batch_size(s, j);
    waiting_point *const batch = allocate(MAX(in_rounds, 1), sizeof *batch);
    for (int64_t position = 0; position < j->points && !should_stop(all);) {
        size_t count = 0;
        for (; count < MAX(in_rounds, 1) && position < j->points; position++) {
            batch[count++] = (waiting_point){request_at(&p, position)};
        }
        if (in_rounds > 0 && !is_given_up(j)) {
            run_early_rounds(&p, batch, count);
        }
        for (size_t i = 0; i < count && !should_stop(all); i++) {
            run_point(&p, &batch[i]);
        }
    }
    free(batch);
    check_drift(&p);
    progress_hide(&all->progress);
    link_stop(&p.link);
    os_close(turn);
}
