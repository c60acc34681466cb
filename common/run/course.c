#include "run/course.h"

#include <stdlib.h>
#include <string.h>

#include "run/precompile.h"
#include "run/rounds.h"

enum { MOST_POINTS_AHEAD = 256 };

typedef struct {
    pass pass;
    strategy *order;
    builders builders;
    size_t in_rounds;     // how many points go through the rounds together, or 0
    waiting_point *queue; // chosen; those from `next` on have no row yet
    size_t queued, next;
} course;

static earlier_row *row_that_stands(const course *self, const pending_point *due) {
    return earlier_row_stands(&self->pass.all->earlier, &due->row.record, &due->planned);
}

static bool take_point(course *self, bool ahead) {
    choice c;
    if (!self->order->next(self->order, &c)) {
        return false;
    }
    waiting_point *const w = &self->queue[self->queued++];
    *w = (waiting_point){.chosen = c, .visit = pass_request(&self->pass, REQUEST_VISIT, c)};
    if (ahead) {
        pending_point due;
        pending_open(&due, &self->pass, c);
        w->wanted = due.planned.skip.length == 0 && !row_that_stands(self, &due);
        if (w->wanted && !c.compared) {
            w->assigned = builders_assign(&self->builders, &due.planned, w->visit);
        }
        pending_close(&due);
    }
    return true;
}

// Takes as many points as go through the rounds together, and takes them through all but the last.
static void fill_for_rounds(course *self) {
    self->next = self->queued = 0;
    while (self->queued < self->in_rounds && take_point(self, true)) {
    }
    if (!pass_has_given_up(&self->pass)) {
        rounds_run(self->queue, self->queued, &self->pass.link, &self->pass.all->progress);
    }
}

// Takes one point, and more while there are builders to compile them.
static void fill_for_builders(course *self) {
    const bool running = self->next < self->queued;
    self->queued -= self->next;
    memmove(self->queue, self->queue + self->next, self->queued * sizeof *self->queue);
    self->next = 0;
    const size_t most = self->order->explores ? self->builders.limit : MOST_POINTS_AHEAD;
    while (
        (self->queued == 0 || (self->queued < most && builders_want(&self->builders, running))) &&
        take_point(self, self->builders.at_work)) {
    }
}

static void measure(course *self, const waiting_point *w, pending_point *due) {
    const progress *const shown = &self->pass.all->progress;
    head_start ahead = {.early = w->early};
    ahead.link = builders_await(&self->builders, w->assigned, &ahead.early);
    const outcome o = pass_measure(&self->pass, due, &ahead);
    if (pass_has_given_up(&self->pass)) {
        builders_dismiss(&self->builders);
    } else if (!os_caught_signal()) {
        builders_observe(&self->builders, &due->planned, &o, shown->total - shown->done + 1);
        if (!self->pass.job->is_precompiled && !self->order->explores &&
            precompile_pays(&self->pass, &o)) {
            self->pass.job->is_precompiled = true;
            precompile(&self->pass, w->chosen.sweep);
        }
    }
}

// Once the run must stop, a point still gets its row if an early round has something to tell.
static void give_row(course *self, waiting_point *w) {
    supervisor *const all = self->pass.all;
    const int64_t done_before = all->progress.done;
    pending_point due;
    pending_open(&due, &self->pass, w->chosen);
    earlier_row *const found = row_that_stands(self, &due);
    if (found) {
        pass_resume(&self->pass, &due, found);
    } else if (!supervisor_must_stop(all)) {
        measure(self, w, &due);
    }
    if (all->progress.done == done_before && w->visited) {
        pass_record(&self->pass, &due, &w->early, w->samples, w->sample_count);
    }
    all->progress.ahead -= w->credit;
    free(w->samples);
    pending_close(&due);
}

void course_run(supervisor *all, job *j, strategy *order,
                void (*while_kept)(pass *p, const pending_point *kept)) {
    course self = {.order = order, .in_rounds = rounds_batch_size(all->settings, j)};
    self.queue = allocate(MAX(self.in_rounds, MOST_POINTS_AHEAD), sizeof *self.queue);
    pass_open(&self.pass, all, j,
              (pass_terms){.listener = order, .is_refereed = true, .while_kept = while_kept});
    // One worker must hold all the samples of a point that goes through rounds.
    if (self.in_rounds == 0 && !while_kept) {
        builders_open(&self.builders, all->settings, &self.pass.link);
    }
    for (bool is_settled = false;;) {
        if (self.in_rounds == 0 && !supervisor_must_stop(all)) {
            fill_for_builders(&self);
        } else if (self.next == self.queued && !supervisor_must_stop(all)) {
            fill_for_rounds(&self);
        }
        if (self.next < self.queued) {
            give_row(&self, &self.queue[self.next++]);
            is_settled = false;
        } else if (is_settled) {
            break;
        } else {
            pass_settle(&self.pass);
            is_settled = true;
        }
    }
    builders_close(&self.builders);
    pass_close(&self.pass);
    order->close(order);
    free(self.queue);
}
