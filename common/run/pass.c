#include "run/pass.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TIMEOUTS_IN_A_ROW = 3, MOST_POINTS_AHEAD = 256 };

static void show_progress(void *context, phase now) {
    progress_show(context, PHASE_NAMES[now]);
}

static void show_lines(void *context, const char *lines) {
    progress_hide(context);
    fputs(lines, stderr);
}

void pass_open(pass *p, supervisor *all, job *j, strategy *order) {
    *p = (pass){.all = all, .job = j, .order = order};
    p->link = settings_link(all->settings);
    p->link.work.device = j->device;
    p->link.on_progress = show_progress;
    p->link.on_lines = show_lines;
    p->link.context = &all->progress;
    p->queue =
        allocate(MAX(rounds_batch_size(all->settings, j), MOST_POINTS_AHEAD), sizeof *p->queue);
}

void pass_allow_builders(pass *p) {
    // One worker must hold all the samples of a point that goes through rounds.
    if (rounds_batch_size(p->all->settings, p->job) == 0) {
        builders_open(&p->builders, p->all->settings, &p->link);
    }
}

static plan plan_for(const pass *p, choice c) {
    return plan_make(&p->job->sweeps[c.sweep], c.index);
}

static request request_for(const pass *p, request_kind kind, choice c) {
    return (request){kind,
                     c.sweep,
                     c.index,
                     sweep_point(&p->job->sweeps[c.sweep], c.index),
                     p->all->settings->rule,
                     0};
}

// Begins the point's row, and looks for it in the output file.
static earlier_row *begin_row(pass *p, choice c, const plan *planned) {
    return earlier_rows_find(&p->all->earlier, row_begin(&p->all->rows, planned, c.repeat));
}

static const result *record(pass *p, const worker_link *link, choice c, const outcome *o) {
    return supervisor_record(p->all, p->job, c.sweep, o, link->samples, link->sample_count);
}

// Asks again about a point that has its row. Only a failure gets another one. True if all was well.
static bool ask_again(pass *p, request_kind kind, choice c, const plan *planned,
                      const char *occasion, outcome *o) {
    const request r = request_for(p, kind, c);
    row_begin(&p->all->rows, planned, c.repeat);
    if (!link_ask(&p->link, &r, o)) {
        return false;
    }
    if (status_is_failure((row_status)o->status)) {
        outcome_preface(o, "%s, ", occasion);
        record(p, &p->link, c, o);
        if (p->order->retract) {
            p->order->retract(p->order, c);
        }
    }
    return o->status == STATUS_OK;
}

bool pass_release(pass *p, const plan *planned) {
    return ask_again(p, REQUEST_RELEASE, p->queue[p->next].chosen, planned, "on release",
                     &(outcome){0});
}

// The references of a resumed sweep went with the run that found them. Unless their points run
// again, a wrong point could become the standard.
static void recover_reference(pass *p, choice c, const plan *planned, const earlier_row *found) {
    if (found && found->unverified && planned->problem) {
        ask_again(p, REQUEST_MEASURE, c, planned, "when run again as the reference", &(outcome){0});
    }
}

static void recover_references(pass *p, size_t sweep_index) {
    const sweep *const from = &p->job->sweeps[sweep_index];
    for (choice c = {sweep_index, 0, 1}; c.index < from->count && !supervisor_must_stop(p->all);
         c.index++) {
        if (!sweep_admits(from, c.index)) {
            continue;
        }
        plan planned = plan_for(p, c);
        recover_reference(p, c, &planned, begin_row(p, c, &planned));
        plan_free(&planned);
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
        plan planned = plan_for(p, c);
        outcome again;
        if (ask_again(p, REQUEST_MEASURE, c, &planned, "when judged again", &again)) {
            note_edition(p, c, problem, STATUS_OK, edition);
        }
        plan_free(&planned);
    }
}

static bool is_given_up(const job *j) {
    return j->timeouts_in_a_row >= MOST_TIMEOUTS_IN_A_ROW;
}

static void count_timeouts(pass *p, const worker_link *link, const outcome *o) {
    // A worker that got as far as the point's own work has shown that the device still answers.
    const bool excused = p->order->explores && link->now != PHASE_START && link->now != PHASE_CLOCK;
    p->job->timeouts_in_a_row =
        o->status == STATUS_TIMEOUT && !excused ? p->job->timeouts_in_a_row + 1 : 0;
    if (is_given_up(p->job)) {
        builders_dismiss(&p->builders);
    }
}

static void measure(pass *p, const waiting_point *w, const plan *planned) {
    request r = request_for(p, p->while_kept ? REQUEST_KEEP : REQUEST_MEASURE, w->chosen);
    r.rule.slow_ns = p->order->slow_ns ? p->order->slow_ns(p->order, w->chosen) : 0;
    outcome o = w->early;
    worker_link *const built = builders_await(&p->builders, w->assigned, &o);
    worker_link *const link = built ? built : &p->link;
    if (planned->skip.length > 0) {
        o = outcome_failed(FAILURE_UNSUPPORTED, "%s", planned->skip.bytes);
    } else if (o.status == STATUS_OK && is_given_up(p->job)) {
        o = outcome_failed(FAILURE_GIVEN_UP, GIVEN_UP);
    } else if (o.status != STATUS_OK || link_ask(link, &r, &o)) {
        count_timeouts(p, link, &o);
        builders_observe(&p->builders, planned, &o, p->all->progress.total - p->all->progress.done);
        p->all->progress.timed++;
        drift_observe(&p->watch, w->chosen, &o);
    } else {
        return;
    }
    const result *const row = record(p, link, w->chosen, &o);
    if (p->order->observe) {
        p->order->observe(p->order, w->chosen, row);
    }
    if (o.status == STATUS_OK && p->while_kept) {
        p->while_kept(p, planned);
    }
    note_edition(p, w->chosen, planned->problem, (row_status)o.status, o.edition);
    judge_outdated_rows(p, planned->problem, o.edition);
}

static bool take_point(pass *p, bool ahead) {
    choice c;
    if (!p->order->next(p->order, &c)) {
        return false;
    }
    waiting_point *const w = &p->queue[p->queued++];
    *w = (waiting_point){c, request_for(p, REQUEST_VISIT, c)};
    if (ahead) {
        plan planned = plan_for(p, c);
        w->wanted =
            planned.skip.length == 0 && !earlier_row_stands(begin_row(p, c, &planned), &planned,
                                                            p->all->settings->retry_failed);
        if (w->wanted && !c.compared) {
            w->assigned = builders_assign(&p->builders, &planned, w->visit);
        }
        plan_free(&planned);
    }
    return true;
}

// Takes as many points as go through the rounds together, and takes them through all but the last.
static void fill_for_rounds(pass *p, size_t in_rounds) {
    p->next = p->queued = 0;
    while (p->queued < in_rounds && take_point(p, true)) {
    }
    if (!is_given_up(p->job)) {
        rounds_run(p->queue, p->queued, &p->link, &p->all->progress);
    }
}

// Takes one point, and more while there are builders to compile them.
static void fill_for_builders(pass *p) {
    const bool running = p->next < p->queued;
    p->queued -= p->next;
    memmove(p->queue, p->queue + p->next, p->queued * sizeof *p->queue);
    p->next = 0;
    const size_t most = p->order->explores ? p->builders.limit : MOST_POINTS_AHEAD;
    while ((p->queued == 0 || (p->queued < most && builders_want(&p->builders, running))) &&
           take_point(p, p->builders.at_work)) {
    }
}

static void fill_queue(pass *p) {
    const size_t in_rounds = rounds_batch_size(p->all->settings, p->job);
    if (in_rounds == 0) {
        fill_for_builders(p);
    } else if (p->next == p->queued) {
        fill_for_rounds(p, in_rounds);
    }
}

bool pass_step(pass *p) {
    supervisor *const all = p->all;
    if (!supervisor_must_stop(all)) {
        fill_queue(p);
    }
    if (p->next == p->queued || supervisor_must_stop(all)) {
        return false;
    }
    const waiting_point *const w = &p->queue[p->next];
    plan planned = plan_for(p, w->chosen);
    all->progress.benchmark = planned.benchmark->name;
    earlier_row *const found = begin_row(p, w->chosen, &planned);
    if (earlier_row_stands(found, &planned, all->settings->retry_failed)) {
        all->tally.statuses[found->status]++;
        all->tally.resumed++;
        found->resumed_for = &p->job->found;
        note_edition(p, w->chosen, planned.problem, found->status, FIRST_EDITION);
        if (p->order->observe) {
            p->order->observe(p->order, w->chosen, NULL);
        }
        if (p->order->explores && w->chosen.repeat == 1) {
            recover_reference(p, w->chosen, &planned, found);
        }
    } else {
        if (planned.problem && all->earlier.count > 0 && !p->job->has_references &&
            !p->order->explores) {
            p->job->has_references = true;
            recover_references(p, w->chosen.sweep);
            row_begin(&all->rows, &planned, w->chosen.repeat);
        }
        measure(p, w, &planned);
    }
    plan_free(&planned);
    all->progress.done++;
    all->progress.ahead -= w->credit;
    p->next++;
    return true;
}

// Only the summary tells of drift, so a quiet run does without.
static void check_drift(pass *p) {
    if (p->all->settings->quiet || !drift_is_testable(&p->watch) || supervisor_must_stop(p->all) ||
        p->job->timeouts_in_a_row > 0) {
        return;
    }
    plan planned = plan_for(p, p->watch.yardstick);
    outcome again;
    if (ask_again(p, REQUEST_MEASURE, p->watch.yardstick, &planned,
                  "when run again at the end of the sweep", &again)) {
        const double drift = drift_between(&p->watch, &again.time);
        p->job->drift = drift > 0 ? drift : p->job->drift;
    }
    plan_free(&planned);
}

void pass_close(pass *p) {
    builders_close(&p->builders);
    check_drift(p);
    progress_hide(&p->all->progress);
    link_stop(&p->link);
    p->order->close(p->order);
    free(p->queue);
}
