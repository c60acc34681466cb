#include "view/winners.h"

#include <inttypes.h>

#include "base/units.h"
#include "search/search.h"
#include "sweep/plan.h"

// Adds "memset blocked size=64M data=random", or "kernel N=1024".
static void add_title(text *out, const sweep *from, int64_t index) {
    const benchmark *const b = from->benchmark;
    const point p = sweep_point(from, index);
    text_add(out, b->name);
    if (!b->tuning && b->variants[1].name) {
        text_printf(out, " %s", b->variants[p.variant].name);
    }
    for (axis_id id = 0; id < from->axis_count; id++) {
        const axis *const a = benchmark_axis(b, id);
        if (a->states_problem && p.at[id] != ABSENT) {
            const axis_word word = axis_spell(a, p.at[id]);
            text_printf(out, " %s=%s", a->name, a->values ? a->values->items[p.at[id]] : word.s);
        }
    }
}

static void add_choices(text *out, const search_report *r, int64_t index) {
    const sweep *const from = r->from;
    plan planned = job_plan(r->job, (size_t)(from - r->job->sweeps), index);
    text_add(out, "     ");
    if (from->benchmark->tuning) {
        from->benchmark->tuning->add_choices(&planned, out);
    } else {
        text_add(out, " ");
        plan_add_command(&planned, out);
    }
    text_add(out, "\n");
    plan_free(&planned);
}

static void add_winner(text *out, const search_report *r) {
    const contender *const winner = r->last.leaders[0];
    text_add(out, "    Winner: ");
    figure_add(out, figure_of_merit(winner->pooled, r->unit));
    if (r->reference_merit > 0) {
        text_printf(out, ", %s times the reference",
                    readable_rate(winner->pooled / r->reference_merit).s);
    }
    if (winner->measured > 1) {
        text_printf(out, ", the median of %zu repeats", winner->measured);
    }
}

static void add_runner_up(text *out, const search_report *r, size_t place) {
    static const char *const STANDINGS[] = {
        [STANDING_UNCONFIRMED] = "Not confirmed",
        [STANDING_LEVEL] = "Indistinguishable from it",
        [STANDING_BEHIND] = "Slower",
    };
    const double merit = r->last.leaders[place]->pooled;
    text_printf(out, "    %s: ", STANDINGS[heat_standing(&r->last, place)]);
    figure_add(out, figure_of_merit(merit, r->unit));
    text_printf(out, ", %.1f%% behind", 100 * (1 - merit / r->last.leaders[0]->pooled));
}

void winners_add(text *out, const search_report *r) {
    if (r->last.count == 0) {
        return; // the failed rows tell why
    }
    text_add(out, "  ");
    add_title(out, r->from, r->last.leaders[0]->id);
    text_printf(out, ", after %" PRId64 " %s:\n", r->tries, r->tries == 1 ? "try" : "tries");
    for (size_t place = 0; place < r->last.count; place++) {
        if (place == 0) {
            add_winner(out, r);
        } else {
            add_runner_up(out, r, place);
        }
        text_add(out, "\n");
        add_choices(out, r, r->last.leaders[place]->id);
    }
}

void winners_complain_of_none(const tuning_problem *empty) {
    text title = {0};
    add_title(&title, empty->from, problem_index(empty, 0));
    const int64_t count = empty->space.count;
    if (count <= MOST_DRAWS) {
        complain("%s: none of the %" PRId64 " combinations meets the restrictions and can run. "
                 "Loosen --require, or widen the lists.",
                 title.bytes, count);
    } else {
        complain("%s: none of %" PRId64 " combinations, drawn at random from %" PRId64
                 ", meets the restrictions and can run. Loosen --require, or shorten the lists to "
                 "values that can meet it.",
                 title.bytes, MOST_DRAWS, count);
    }
    text_free(&title);
}
