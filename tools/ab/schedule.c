#include "ab/schedule.h"

#include <stdlib.h>

#include "sweep/order.h"

void schedule_add_side(schedule *s, size_t side, const job *j, size_t sweep_count,
                       const run_facts *facts, int64_t repeats) {
    if (j->points > MOST_TURNS) {
        die(EXIT_BAD_INPUT, "the limit is %d points on a device: shorten the lists.", MOST_TURNS);
    }
    strategy *const order = every_point(j->sweeps, sweep_count, 1);
    for (choice c; order->next(order, &c);) {
        plan planned = plan_make(&j->sweeps[c.sweep], c.index);
        point_row made;
        row_open(&made, facts, NULL, &planned, 1);
        const result *const row = &made.record;
        const size_t known = s->points.count;
        const size_t at = numbering_of(&s->points, result_point_hash(row));
        if (at == known) {
            s->turns = room_for_one_more(s->turns, known, sizeof *s->turns);
            s->turns[at] = (turn){.sweep = c.sweep, .wanted = repeats};
        }
        s->turns[at].choices[side] = c;
        s->turns[at].has[side] = true;
        s->device_of_b = side == SIDE_B ? result_device_hash(row) : 0;
        row_close(&made);
        plan_free(&planned);
    }
    order->close(order);
}

void schedule_free(schedule *s) {
    free(s->turns);
    numbering_free(&s->points);
}

void schedule_ask_for(schedule *s, const result *row_of_b, int64_t repeats) {
    const int64_t at = numbering_find(&s->points, result_point_hash(row_of_b));
    if (at != ABSENT && result_device_hash(row_of_b) == s->device_of_b) {
        s->turns[at].wanted = repeats;
    }
}

int64_t schedule_repeats_left(const schedule *s) {
    int64_t left = 0;
    for (size_t i = 0; i < s->points.count; i++) {
        left += MAX(s->turns[i].wanted - s->turns[i].repeats, 0);
    }
    return left;
}

// The first repeat keeps the sweep's order, in which a kernel's reference comes first. Later ones
// are shuffled within each benchmark, whose points share their buffers and programs.
turn **schedule_next_repeat(schedule *s, size_t *count) {
    turn **const due = allocate(s->points.count, sizeof *due);
    size_t first_of_sweep = 0;
    *count = 0;
    for (turn *t = s->turns; WITHIN(t, s->turns, s->points.count); t++) {
        if (t->repeats < t->wanted) {
            const size_t end = (*count)++;
            first_of_sweep = end > 0 && due[end - 1]->sweep == t->sweep ? first_of_sweep : end;
            const size_t at = t->repeats == 0 ? end : end - os_random() % (*count - first_of_sweep);
            due[end] = due[at];
            due[at] = t;
        }
    }
    return due;
}
