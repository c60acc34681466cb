#include "plot/kinds.h"

#include <math.h>
#include <stdlib.h>

#include "dataset/point.h"
#include "dataset/ranking.h"
#include "plot/effects.h"

extern const char tries_gp[], effects_gp[];

// No default sweep of the suite has as many points of one work and size as MANY_TRIES.
enum { FEW_TRIES = 6, MANY_TRIES = 50, MOST_TUNINGS = 8, MOST_DOTS = 2000, MOST_BARS = 24 };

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
        if (!leader || measurement_beats(m, leader)) {
            leader = m;
            text_printf(&steps, "%zu %g\n", i + 1, figure_of(&m->row).value);
        }
        if (i % stride == 0 || m == leader) {
            text_printf(&dots, "%zu %g\n", i + 1, figure_of(&m->row).value);
        }
    }
    text_printf(&steps, "%zu %g\n", t->tries.count, figure_of(&t->best->row).value);
    picture_block(p, "dots", &dots);
    picture_block(p, "steps", &steps);
    picture_block(p, "failures", &failures);
}

static void add_tries_picture(gallery *g, const subject *s, const tuning *t) {
    const figure best = figure_of(&t->best->row);
    size_t found_at = 0;
    while (t->tries.items[found_at] != t->best) {
        found_at++;
    }
    text title = {0};
    text remark = {0};
    text_printf(&title, "%s: the best so far", t->name.bytes);
    text_add(&remark, "The best, ");
    figure_add(&remark, best);
    text_printf(&remark, ", came at try %zu of %zu.", found_at + 1, t->tries.count);
    const double gain = t->reference ? figure_ratio(best, figure_of(&t->reference->row)) : NAN;
    if (gain > 0) {
        text_printf(&remark, " It is %.3g times as fast as the reference.", gain);
    }
    picture p = picture_start(tries_gp, title.bytes, s->title, remark.bytes);
    add_tries(&p, t);
    picture_axis(&p, "axis_text", best.unit, "");
    picture_number(&p, "is_time", !figure_is_rate(best));
    picture_number(&p, "tries", (double)t->tries.count);
    picture_number(&p, "any_failed", t->timed.count < t->tries.count);
    text_clear(&title);
    text_printf(&title, "%s tries", t->name.bytes);
    gallery_add(g, &p, s->name, title.bytes);
    text_free(&title);
    text_free(&remark);
}

static void add_bars(picture *p, const effects *all, const result *best) {
    const size_t count = MIN(all->count, MOST_BARS);
    text bars = {0};
    text words = {0};
    text storage = {0};
    size_t width = 0;
    for (size_t i = 0; i < count; i++) {
        const effect *const e = &all->items[i];
        text_clear(&words);
        add_shortened(&words, e->name, 30);
        width = MAX(width, display_width(text_string(&words)));
        text_printf(&bars, "%zu %g %zu", i, 100 * e->share, picture_word(p, text_string(&words)));
        text_clear(&words);
        text_printf(&words, "%.0f%%; the winner has ", 100 * e->share);
        cell_add_readable(&words, result_field(best, e->name, &storage));
        text_printf(&bars, " %zu\n", picture_word(p, words.bytes));
    }
    picture_block(p, "bars", &bars);
    picture_number(p, "bars", (double)count);
    picture_number(p, "highest", fmax(100 * all->items[0].share, 1));
    picture_number(p, "label_width", (double)width);
    p->height = 190 + 30 * (int)count;
    text_free(&words);
    text_free(&storage);
}

static void add_effects_picture(gallery *g, const subject *s, const tuning *t) {
    effects all = effects_of(t->timed);
    if (all.count > 0) {
        text title = {0};
        text remark = {0};
        text_printf(&title, "%s: how much each parameter matters", t->name.bytes);
        text_printf(&remark, "What each explains alone, among the %zu tries that were ok.",
                    t->timed.count);
        picture p = picture_start(effects_gp, title.bytes, s->title, remark.bytes);
        add_bars(&p, &all, &t->best->row);
        text_clear(&title);
        text_printf(&title, "%s parameters", t->name.bytes);
        gallery_add(g, &p, s->name, title.bytes);
        text_free(&title);
        text_free(&remark);
    }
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
                     MOST_TUNINGS, s->name);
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
