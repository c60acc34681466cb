#include "run/pass.h"

#include <string.h>

#include "os/activity.h"

enum { MOST_TIMEOUTS_IN_A_ROW = 3 };

static void show_progress(void *context, phase now) {
    progress_show(context, PHASE_NAMES[now]);
}

static void show_lines(void *context, const char *lines) {
    (void)context;
    activity_hide();
    fputs(lines, stderr);
}

void pass_open(pass *p, supervisor *all, job *j, pass_terms terms) {
    terms.label = terms.label ? terms.label : all->settings->label;
    *p = (pass){.all = all, .job = j, .terms = terms};
    p->link = settings_link(all->settings, terms.environment);
    p->link.work.device = j->device;
    p->link.fits = &j->fits;
    p->link.on_progress = show_progress;
    p->link.on_lines = show_lines;
    p->link.context = &all->progress;
}

void pending_open(pending_point *out, const pass *p, choice c) {
    out->chosen = c;
    out->planned = job_plan(p->job, c.sweep, c.index);
    row_open(&out->row, &p->all->facts, p->terms.label, &out->planned, c.repeat);
}

void pending_close(pending_point *self) {
    row_close(&self->row);
    plan_free(&self->planned);
}

request pass_request(const pass *p, request_kind kind, choice c) {
    return (request){.kind = kind,
                     .benchmark = c.sweep,
                     .index = c.index,
                     .p = sweep_point(&p->job->sweeps[c.sweep], c.index),
                     .rule = p->all->settings->rule};
}

static const result *record(pass *p, pending_point *due, const outcome *o, const sample *samples,
                            size_t sample_count) {
    const choice c = due->chosen;
    if (fitting_changes(fits_find(&p->job->fits, c.sweep, c.index))) {
        char started[sizeof due->row.started];
        memcpy(started, due->row.started, sizeof started);
        pending_close(due);
        pending_open(due, p, c);
        memcpy(due->row.started, started, sizeof started);
    }
    const result *const row = row_finish(&due->row, o);
    supervisor_record(p->all, p->job, &p->job->sweeps[due->chosen.sweep], row, samples,
                      sample_count);
    return row;
}

// Asks again about a point that has its row. Only a failure gets another one. True if all was well.
static bool ask_again(pass *p, request_kind kind, choice c, const char *occasion, outcome *o) {
    const request r = pass_request(p, kind, c);
    if (!link_ask(&p->link, &r, o)) {
        return false;
    }
    if (status_is_failure((row_status)o->status)) {
        pending_point due;
        pending_open(&due, p, c);
        outcome_preface(o, "%s, ", occasion);
        record(p, &due, o, NULL, 0);
        pending_close(&due);
        if (p->terms.listener && p->terms.listener->retract) {
            p->terms.listener->retract(p->terms.listener, c);
        }
    }
    return o->status == STATUS_OK;
}

bool pass_release(pass *p, const pending_point *kept) {
    return ask_again(p, REQUEST_RELEASE, kept->chosen, "on release", &(outcome){0});
}

static bool explores(const pass *p) {
    return p->terms.listener && p->terms.listener->explores;
}

// The references of a resumed sweep went with the run that found them. Unless their points run
// again, a wrong point could become the standard.
static void recover_reference(pass *p, const pending_point *due, const earlier_row *found) {
    if (found && found->unverified && due->planned.problem) {
        ask_again(p, REQUEST_MEASURE, due->chosen, "when run again as the reference",
                  &(outcome){0});
    }
}

static void recover_references(pass *p, size_t sweep_index) {
    const sweep *const from = &p->job->sweeps[sweep_index];
    p->job->has_references = true;
    for (choice c = {sweep_index, 0, 1}; c.index < from->count && sweep_goes_on(from, c.index);
         c.index++) {
        if (sweep_admits(from, c.index)) {
            pending_point due;
            pending_open(&due, p, c);
            recover_reference(p, &due, earlier_rows_find(&p->all->earlier, &due.row.record));
            pending_close(&due);
        }
    }
}

static void note_edition(pass *p, choice c, uint64_t problem, row_status status, uint32_t edition) {
    if (problem && status == STATUS_OK) {
        editions_add(&p->job->judged, (judged_point){c, problem, edition});
    }
}

// A row that agreed with an incomplete reference must not win, so a later row says that it is
// wrong.
static void judge_outdated_rows(pass *p, uint64_t problem, uint32_t edition) {
    for (choice c; !supervisor_must_stop(p->all) &&
                   editions_take_outdated(&p->job->judged, problem, edition, &c);) {
        if (ask_again(p, REQUEST_MEASURE, c, "when judged again", &(outcome){0})) {
            note_edition(p, c, problem, STATUS_OK, edition);
        }
    }
}

bool pass_has_given_up(const pass *p) {
    return p->job->timeouts_in_a_row >= MOST_TIMEOUTS_IN_A_ROW;
}

static void count_timeouts(pass *p, const worker_link *link, const outcome *o) {
    // A worker that got as far as the point's own work has shown that the device still answers.
    const bool excused = explores(p) && link->now != PHASE_START && link->now != PHASE_CLOCK;
    p->job->timeouts_in_a_row =
        o->status == STATUS_TIMEOUT && !excused ? p->job->timeouts_in_a_row + 1 : 0;
}

static void tell_listener(pass *p, choice c, const result *row) {
    strategy *const listener = p->terms.listener;
    if (listener && listener->observe) {
        listener->observe(listener, c, row);
    }
    p->all->progress.done++;
}

void pass_record(pass *p, pending_point *due, const outcome *so_far, const sample *samples,
                 size_t sample_count) {
    tell_listener(p, due->chosen, record(p, due, so_far, samples, sample_count));
}

void pass_resume(pass *p, const pending_point *due, earlier_row *found) {
    p->all->tally.statuses[found->status]++;
    p->all->tally.resumed++;
    found->resumed_for = &p->job->found;
    note_edition(p, due->chosen, due->planned.problem, found->status, FIRST_EDITION);
    tell_listener(p, due->chosen, NULL);
    if (explores(p) && due->chosen.repeat == 1) {
        recover_reference(p, due, found);
    }
}

outcome pass_measure(pass *p, pending_point *due, const head_start *ahead) {
    const plan *const planned = &due->planned;
    const choice c = due->chosen;
    const strategy *const listener = p->terms.listener;
    p->all->progress.benchmark = planned->benchmark->name;
    if (planned->problem && p->all->earlier.count > 0 && !p->job->has_references && !explores(p)) {
        recover_references(p, c.sweep);
    }
    request r = pass_request(p, p->terms.while_kept ? REQUEST_KEEP : REQUEST_MEASURE, c);
    r.rule.slow_ns = listener && listener->slow_ns ? listener->slow_ns(listener, c) : 0;
    worker_link *const link = ahead && ahead->link ? ahead->link : &p->link;
    outcome o = ahead ? ahead->early : (outcome){0};
    if (planned->skip.length > 0) {
        o = outcome_failed(FAILURE_UNSUPPORTED, "%s", planned->skip.bytes);
    } else if (o.status == STATUS_OK && pass_has_given_up(p)) {
        o = outcome_failed(FAILURE_GIVEN_UP,
                           "the device was given up after three timeouts in a row");
    } else if (o.status != STATUS_OK || link_ask(link, &r, &o)) {
        count_timeouts(p, link, &o);
        p->all->progress.timed++;
        drift_observe(&p->watch, c, &o);
    } else {
        return o;
    }
    pass_record(p, due, &o, link->samples, link->sample_count);
    if (o.status == STATUS_OK && p->terms.while_kept) {
        p->terms.while_kept(p, due);
    }
    note_edition(p, c, planned->problem, (row_status)o.status, o.edition);
    judge_outdated_rows(p, planned->problem, o.edition);
    return o;
}

// Only the summary tells of drift, so a quiet run does without.
static void check_drift(pass *p) {
    outcome again;
    if (!p->all->settings->quiet && drift_is_testable(&p->watch) && !supervisor_must_stop(p->all) &&
        p->job->timeouts_in_a_row == 0 &&
        ask_again(p, REQUEST_MEASURE, p->watch.yardstick, "when run again at the end of the sweep",
                  &again)) {
        const double drift = drift_between(&p->watch, &again.time);
        p->job->drift = drift > 0 ? drift : p->job->drift;
    }
}

void pass_close(pass *p) {
    check_drift(p);
    activity_hide();
    link_stop(&p->link);
}
