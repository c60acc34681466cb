#include "plot/kinds.h"

#include <math.h>
#include <stdlib.h>

#include "dataset/point.h"
#include "dataset/ranking.h"
#include "plot/bars.h"
#include "plot/effects.h"

extern const char tries_gp[];

// No default sweep of the suite has as many points of one work and size as MANY_TRIES.
enum { FEW_TRIES = 6, MANY_TRIES = 50, MOST_TUNINGS = 8, MOST_DOTS = 1000, MOST_BARS = 24 };

// The tries at one problem, in the order in which they were made.
typedef struct {
    selection tries;
    selection timed; // those with a figure in the unit of the best
    const measurement *best, *reference;
    text name;
} tuning;

static void add_tries(picture *p, const tuning *t) {
    text dots = {0};
    text steps = {0};
    text failures = {0};
    // One entry off the picture, because gnuplot refuses a block with no data.
    text_add(&failures, "-1e9\n");
    const size_t stride = t->tries.count / MOST_DOTS + 1;
    const measurement *leader = NULL;
    for (size_t i = 0, timed = 0; i < t->tries.count; i++) {
        const measurement *const m = t->tries.items[i];
        if (timed == t->timed.count || m != t->timed.items[timed]) {
            if (i % stride == 0) {
                text_printf(&failures, "%zu\n", i + 1);
            }
            continue;
        }
        timed++;
        leader = !leader || measurement_beats(m, leader) ? m : leader;
        if (i % stride == 0 || timed == 1 || m == t->best) {
            text_printf(&steps, "%zu %g\n", i + 1, figure_of(&leader->row).value);
            text_printf(&dots, "%zu %g\n", i + 1, figure_of(&m->row).value);
        }
    }
    text_printf(&steps, "%zu %g\n", t->tries.count, figure_of(&t->best->row).value);
    picture_block(p, "dots", &dots);
    picture_block(p, "steps", &steps);
    picture_block(p, "failures", &failures);
}

// Devices that were tuned for one problem share a picture.
static picture *open_picture(gallery *g, const tuning *t, const char *kind, const char *script,
                             const char *shows) {
    text name = {0};
    text title = {0};
    text_printf(&name, "%s %s", t->name.bytes, kind);
    text_printf(&title, "%s: %s", t->name.bytes, shows);
    const uint64_t problem = problem_hash(&t->best->row);
    picture *const p = gallery_open(g, name.bytes, problem ? problem : (uint64_t)t->best->row.bytes,
                                    script, title.bytes);
    text_free(&name);
    text_free(&title);
    return p;
}

static void add_tries_picture(gallery *g, const subject *s, const tuning *t) {
    const figure best = figure_of(&t->best->row);
    size_t found_at = 0;
    while (t->tries.items[found_at] != t->best) {
        found_at++;
    }
    text remark = {0};
    text_add(&remark, "The best, ");
    figure_add(&remark, best);
    text_printf(&remark, ", came at try %zu of %zu.", found_at + 1, t->tries.count);
    const double gain = t->reference ? figure_ratio(best, figure_of(&t->reference->row)) : NAN;
    if (gain > 0) {
        text_printf(&remark, " It is %.3g times as fast as the reference.", gain);
    }
    picture *const p = open_picture(g, t, "tries", tries_gp, "the best so far");
    picture_panel(p, s->heading, remark.bytes, PLOT_HEIGHT_PX);
    text_clear(&p->remark);
    text_add(&p->remark, "Dots are tries, the line is the best so far, and a cross is a failure.");
    add_tries(p, t);
    picture_axis(p, best.unit);
    picture_number(p, "is_time", !figure_is_rate(best));
    picture_number(p, "tries", (double)t->tries.count);
    text_free(&remark);
}

static void add_effects_picture(gallery *g, const subject *s, const tuning *t) {
    effects all = effects_of(t->timed);
    const size_t count = MIN(all.count, MOST_BARS);
    bar_row *const rows = allocate(count, sizeof *rows);
    text words = {0};
    text storage = {0};
    for (size_t i = 0; i < count; i++) {
        const effect *const e = &all.items[i];
        rows[i] = (bar_row){.name = e->name, .bars = {{.length = e->share}}};
        snprintf(rows[i].bars->words, sizeof rows[i].bars->words, "%.0f%%", 100 * e->share);
        text_clear(&words);
        text_add(&words, "the winner has ");
        cell_add_readable(&words, result_field(&t->best->row, e->name, &storage));
        copy_line(rows[i].detail, sizeof rows[i].detail, words.bytes);
    }
    if (count > 0) {
        picture *const p =
            open_picture(g, t, "parameters", bars_gp, "how much each parameter matters");
        text_clear(&p->remark);
        text_add(&p->remark, "The share of the variance in log speed that each explains alone.");
        text_clear(&words);
        text_printf(&words, "Among the %zu tries that were ok.", t->timed.count);
        add_bars(p, s->heading, words.bytes,
                 &(bar_table){.rows = rows, .count = count, .devices = 1});
    }
    text_free(&words);
    text_free(&storage);
    free(rows);
    effects_free(&all);
}

// By the clock, and within one second by the order of the rows.
static int by_time(const void *left, const void *right) {
    const measurement *const a = *(const measurement *const *)left;
    const measurement *const b = *(const measurement *const *)right;
    return a->started != b->started ? ORDER(a->started, b->started) : ORDER(a, b);
}

static void add_tuning(gallery *g, const subject *s, selection rivals) {
    tuning t = {{allocate(rivals.count, sizeof *rivals.items)},
                {allocate(rivals.count, sizeof *rivals.items)}};
    for (size_t i = 0; i < rivals.count; i++) {
        if (is_reference(&rivals.items[i]->row)) {
            t.reference = rivals.items[i];
        } else {
            t.tries.items[t.tries.count++] = rivals.items[i];
        }
    }
    qsort(t.tries.items, t.tries.count, sizeof *t.tries.items, by_time);
    t.best = t.tries.count > 0 ? selection_best(t.tries) : NULL;
    for (size_t i = 0; i < t.tries.count; i++) {
        if (figure_ratio(figure_of(&t.tries.items[i]->row), figure_of(&t.best->row)) > 0) {
            t.timed.items[t.timed.count++] = t.tries.items[i];
        }
    }
    if (t.timed.count > 1) {
        add_work(&t.name, &t.best->row, false, false);
        problem_add(&t.name, &t.best->row);
        add_tries_picture(g, s, &t);
        add_effects_picture(g, s, &t);
    }
    text_free(&t.name);
    free(t.tries.items);
    free(t.timed.items);
}

void add_tuning_pictures(gallery *g, const subject *s, selection benchmark,
                         const answers *declared) {
    numbering groups = {0};
    size_t *const group_of = allocate(benchmark.count, sizeof *group_of);
    size_t *const tries = allocate(benchmark.count, sizeof *tries);
    for (size_t i = 0; i < benchmark.count; i++) {
        group_of[i] = numbering_of(&groups, contest_hash(&benchmark.items[i]->row));
        tries[group_of[i]] += benchmark.items[i]->row.status != STATUS_SKIPPED;
    }
    selection rivals = {allocate(benchmark.count, sizeof *rivals.items)};
    for (size_t number = 0, drawn = 0; number < groups.count; number++) {
        if (tries[number] < (declared->is_searched ? FEW_TRIES : MANY_TRIES)) {
            continue;
        }
        if (drawn++ == MOST_TUNINGS) {
            complain("only %d tunings of %s get pictures. Choose others with --where.",
                     MOST_TUNINGS, s->title);
            break;
        }
        rivals.count = 0;
        for (size_t i = 0; i < benchmark.count; i++) {
            if (group_of[i] == number && benchmark.items[i]->row.status != STATUS_SKIPPED) {
                rivals.items[rivals.count++] = benchmark.items[i];
            }
        }
        add_tuning(g, s, rivals);
    }
    free(rivals.items);
    free(tries);
    free(group_of);
    numbering_free(&groups);
}
