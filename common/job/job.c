#include "job/job.h"

#include <inttypes.h>
#include <stdlib.h>

#include "os/activity.h"
#include "search/contest.h"
#include "sweep/order.h"
#include "sweep/problem.h"

#define MOST_COMBINATIONS (INT64_C(1) << 62)

plan job_plan(const job *j, size_t sweep_index, int64_t index) {
    plan planned = plan_make(&j->sweeps[sweep_index], index);
    const fitting fit = fits_find(&j->fits, sweep_index, index);
    if (!fitting_changes(fit)) {
        return planned;
    }
    const plan fitted = plan_fit(&planned, fit);
    plan_free(&planned);
    return fitted;
}

int64_t rows_of_a_search(const settings *s, const sweep *from) {
    const int64_t tries = MIN(s->max_points, from->count / MAX(sweep_count_problems(from), 1));
    return tries + (tries > 1 ? MIN(tries, MOST_LEADERS) * FEWEST_TURNS : 0);
}

static int64_t points_of(const settings *s, const sweep *from) {
    if (s->search && from->count > MOST_COMBINATIONS) {
        die(EXIT_BAD_INPUT, "a search takes at most 2^62 combinations: shorten the lists.");
    }
    return s->search ? saturating_product(sweep_count_problems(from), rows_of_a_search(s, from))
                     : sweep_count_points(from);
}

static void lay_out(job *j, const settings *s, int64_t large_bytes) {
    for (size_t b = 0; b < s->benchmark_count; b++) {
        j->sweeps[b] = sweep_make(s->benchmarks[b], &s->request, &j->device, large_bytes);
        const tuning_hook *const hook = s->benchmarks[b]->tuning;
        j->referees[b] = hook ? hook->appoint(&j->sweeps[b]) : NULL;
        j->points = saturating_sum(j->points, points_of(s, &j->sweeps[b]));
    }
}

static bool has_combinations(const job_list *jobs, const settings *s) {
    bool found = false;
    for (size_t i = 0; i < jobs->count * s->benchmark_count; i++) {
        found |= jobs->items[i / s->benchmark_count].sweeps[i % s->benchmark_count].count > 0;
    }
    return found;
}

static void check_size(const job_list *jobs, const settings *s) {
    if (jobs->rows == 0 && has_combinations(jobs, s)) {
        die(EXIT_NOTHING_TO_SHOW,
            "no combination meets the restrictions. Loosen --require, or widen the lists.");
    }
    if (jobs->rows > MOST_POINTS) {
        die(EXIT_BAD_INPUT,
            "this sweep has %s%" PRId64
            " points, over all devices and repeats. The limit is %" PRId64 ": shorten the lists%s.",
            jobs->rows == INT64_MAX ? "more than " : "", jobs->rows, MOST_POINTS,
            s->dry_run || s->emit_source ? " to list them"
            : s->search                  ? ", or lower --max-points"
                                         : ", or use --search");
    }
}

job_list jobs_make(const settings *s, const device_list *devices) {
    job_list jobs = {allocate(devices->count + 1, sizeof(job)), devices->count + 1, 0};
    job *const host = &jobs.items[0];
    host->device = device_for_host();
    // The host covers the sizes of every device, so that each has a figure to be held against.
    int64_t host_large =
        devices->count == 0 ? device_large_bytes(&host->device, s->request.quick) : 0;
    for (size_t i = 0; i < devices->count; i++) {
        job *const j = &jobs.items[i + 1];
        j->device = devices->items[i];
        j->found.host = &host->found;
        const int64_t large = device_large_bytes(&j->device, s->request.quick);
        host_large = MAX(host_large, large);
        lay_out(j, s, large);
    }
    lay_out(host, s, host_large);
    for (size_t i = 0; i < jobs.count; i++) {
        jobs.rows = saturating_sum(jobs.rows, saturating_product(jobs.items[i].points, s->repeats));
    }
    if (os_caught_signal()) {
        os_die_of_signal(os_caught_signal()); // the counts are short, and nothing has run
    }
    check_size(&jobs, s);
    return jobs;
}

void jobs_free(job_list *jobs, const settings *s) {
    for (size_t i = 0; i < jobs->count; i++) {
        for (size_t b = 0; b < s->benchmark_count; b++) {
            referee *const judge = jobs->items[i].referees[b];
            if (judge) {
                judge->close(judge);
            }
            sweep_free(&jobs->items[i].sweeps[b]);
        }
        findings_free(&jobs->items[i].found);
        text_free(&jobs->items[i].winners);
        fits_free(&jobs->items[i].fits);
    }
    free(jobs->items);
}

void jobs_visit_plans(const job_list *jobs, const settings *s, plan_visitor visit, void *context) {
    bool going = true;
    for (const job *j = jobs->items; going && WITHIN(j, jobs->items, jobs->count); j++) {
        strategy *const order = every_point(j->sweeps, s->benchmark_count, 1);
        for (choice c; going && order->next(order, &c);) {
            activity_hide();
            plan planned = plan_make(&j->sweeps[c.sweep], c.index);
            going = visit(&j->sweeps[c.sweep], &planned, context);
            plan_free(&planned);
        }
        order->close(order);
    }
    activity_hide();
}
