#include "run/pass.h"

#include <stdlib.h>
#include <string.h>

#include "os/activity.h"

enum { MOST_TIMEOUTS_IN_A_ROW = 3 };

static void show_progress(void *context, phase now) {
    progress_show(&((supervisor *)context)->progress, PHASE_NAMES[now]);
}

// Many points, and many workers, may have the same build log to show.
static void show_lines(void *context, const char *lines) {
    numbering *const shown = &((supervisor *)context)->shown_lines;
    const size_t known = shown->count;
    if (numbering_of(shown, hash_string(0, lines)) == known) {
        activity_hide();
        fputs(lines, stderr);
    }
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

// For a point that the listener has heard of.
static void record_failure(pass *p, choice c, const outcome *failed) {
    pending_point due;
    pending_open(&due, p, c);
    record(p, &due, failed, NULL, 0);
    pending_close(&due);
    if (p->terms.listener && p->terms.listener->retract) {
        p->terms.listener->retract(p->terms.listener, c);
    }
}

// Asks again about a point that has its row. Only a failure gets another one. True if all was well.
static bool ask_again(pass *p, request_kind kind, choice c, const char *occasion, outcome *o) {
    const request r = pass_request(p, kind, c);
    if (!link_ask(&p->link, &r, o)) {
        return false;
    }
    if (status_is_failure((row_status)o->status)) {
        outcome_preface(o, "%s, ", occasion);
        record_failure(p, c, o);
    }
    return o->status == STATUS_OK;
}

bool pass_release(pass *p, const pending_point *kept) {
    return ask_again(p, REQUEST_RELEASE, kept->chosen, "on release", &(outcome){0});
}

static bool explores(const pass *p) {
    return p->terms.listener && p->terms.listener->explores;
}

// ---- The referees' court

static void condemn(court *run, choice c, const outcome *verdict) {
    record_failure((pass *)run, c, verdict);
}

static void measure_again(court *run, choice c, const char *occasion) {
    ask_again((pass *)run, REQUEST_MEASURE, c, occasion, &(outcome){0});
}

static referee *referee_of(const pass *p, size_t sweep_index) {
    return p->terms.is_refereed ? p->job->referees[sweep_index] : NULL;
}

static void open_court(pass *p) {
    p->base = (court){.condemn = condemn, .measure_again = measure_again};
    if (!referee_of(p, 0) || p->job->is_recalled) {
        return;
    }
    p->job->is_recalled = true;
    const recalled_rows rows = earlier_rows_recall(&p->all->earlier, p->job);
    for (const recalled_row *row = rows.items; WITHIN(row, rows.items, rows.count); row++) {
        referee *const judge = referee_of(p, row->chosen.sweep);
        judge->recall(judge, row->chosen, row->status, row->failure);
    }
    free(rows.items);
}

void pass_settle(pass *p) {
    for (size_t i = 0; i < p->all->settings->benchmark_count && referee_of(p, i); i++) {
        referee_of(p, i)->settle(referee_of(p, i), &p->base);
    }
}

void pass_open(pass *p, supervisor *all, job *j, pass_terms terms) {
    terms.label = terms.label ? terms.label : all->settings->label;
    *p = (pass){.all = all, .job = j, .terms = terms};
    p->link = settings_link(all->settings, terms.environment);
    p->link.work.device = j->device;
    p->link.spare =
        terms.environment || j->device.type == DEVICE_HOST ? NULL : all->settings->spare;
    p->link.fits = &j->fits;
    p->link.on_progress = show_progress;
    p->link.on_lines = show_lines;
    p->link.context = all;
    open_court(p);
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
    referee *const judge = referee_of(p, due->chosen.sweep);
    outcome o = *so_far;
    const bool is_due = !judge || judge->review(judge, &p->base, due->chosen, &o);
    tell_listener(p, due->chosen,
                  is_due
                      ? record(p, due, &o, samples, o.status == so_far->status ? sample_count : 0)
                      : row_finish(&due->row, &o));
}

void pass_resume(pass *p, const pending_point *due, earlier_row *found) {
    p->all->tally.statuses[found->status]++;
    p->all->tally.resumed++;
    found->resumed_for = &p->job->found;
    tell_listener(p, due->chosen, NULL);
}

outcome pass_measure(pass *p, pending_point *due, const head_start *ahead) {
    const plan *const planned = &due->planned;
    const choice c = due->chosen;
    const strategy *const listener = p->terms.listener;
    p->all->progress.benchmark = planned->benchmark->name;
    referee *const judge = referee_of(p, c.sweep);
    if (judge && planned->skip.length == 0) {
        judge->prepare(judge, &p->base, c);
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
