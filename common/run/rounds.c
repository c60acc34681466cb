#include "run/rounds.h"

#include <stdlib.h>

#define ALLOWANCE_NS (4 * SAMPLING_BUDGET_NS)
#define SHARE_OF_A_POINTS_TIME 0.7

size_t rounds_batch_size(const settings *s, const job *j) {
    if (s->repeats == 1 || !device_is_processor(&j->device) || s->rule.samples > 0 ||
        s->rule.time_ns > 0 || s->request.quick) {
        return 0;
    }
    // Of equal size, so that no small remainder is sampled all at one time.
    const int64_t batches = (j->points + MOST_WAITING_POINTS - 1) / MOST_WAITING_POINTS;
    return (size_t)((j->points + batches - 1) / batches);
}

// A point that is costly to set up or run sits out some rounds.
static bool is_due(const waiting_point *w, int64_t round) {
    return w->wanted && w->early.status == STATUS_OK &&
           w->spent_ns <= ALLOWANCE_NS * (round - 1) / (ROUNDS - 1);
}

// False when the rounds must end. After a timeout, only the supervisor's own count can tell a
// device that is gone from one point that hangs.
static bool visit(waiting_point *w, int64_t round, worker_link *link) {
    const int64_t start = os_now_ns();
    outcome answer;
    w->visit.round = round;
    if (!link_ask(link, &w->visit, &answer)) {
        return false;
    }
    // The first visit may also open the device and compile, and must not rule out a second.
    w->spent_ns += MIN(os_now_ns() - start, round == 1 ? ALLOWANCE_NS / 2 : INT64_MAX);
    w->visited = true;
    w->early = answer;
    free(w->samples);
    w->sample_count = link->sample_count;
    w->samples = link->samples;
    link->samples = NULL;
    link->sample_count = 0;
    return answer.status != STATUS_TIMEOUT;
}

void rounds_run(waiting_point *points, size_t count, worker_link *link, progress *shown) {
    bool going = true;
    for (shown->round = 1; going && shown->round < ROUNDS; shown->round++) {
        for (waiting_point *w = points; going && WITHIN(w, points, count); w++) {
            shown->benchmark = link->benchmarks[w->chosen.sweep]->name;
            going =
                !os_caught_signal() && (!is_due(w, shown->round) || visit(w, shown->round, link));
            const double credit = w->wanted ? SHARE_OF_A_POINTS_TIME / (ROUNDS - 1) : 0;
            w->credit += credit;
            shown->ahead += credit;
        }
    }
    shown->round = 0;
}
