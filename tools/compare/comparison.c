#include "compare/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/steps.h"
#include "dataset/point.h"

void comparison_load(dataset *data, input *in, const compare_settings *settings,
                     const string_list *shown, name_check *names) {
    const pooling how = {.by = &settings->by,
                         .per_setup = settings->by.count == 0,
                         .per_file = groups_go_by_file(settings),
                         .needed = "notes host label driver device_type",
                         .shown = shown,
                         .names = names};
    dataset_load(data, in, &how);
}

// What the entries of one family are set against on one line.
typedef struct {
    const measurement *source; // NULL when there is nothing
    result row;                // its row; for a median of two, with the figure between theirs
} reference;

static int by_rank(const void *left, const void *right) {
    const measurement *const a = *(const measurement *const *)left;
    const measurement *const b = *(const measurement *const *)right;
    return measurement_beats(b, a) - measurement_beats(a, b);
}

static reference median_reference(const measurement **figures, size_t count) {
    if (count == 0) {
        return (reference){0};
    }
    qsort(figures, count, sizeof *figures, by_rank);
    reference median = {figures[(count - 1) / 2], figures[(count - 1) / 2]->row};
    const result *const other = &figures[count / 2]->row;
    const figure lower = figure_of(&median.row);
    const figure upper = figure_of(other);
    if (lower.unit == upper.unit && (figure_is_rate(lower) || other->bytes == median.row.bytes)) {
        figure_put(&median.row, (figure){(lower.value + upper.value) / 2, lower.unit});
    }
    if (other->bytes == median.row.bytes && other->median_ns >= 0 && median.row.median_ns >= 0) {
        median.row.median_ns += (other->median_ns - median.row.median_ns) / 2;
    }
    return median;
}

// The entries that have enough repeats for a verdict, which they all get together.
typedef struct {
    entry **entries;
    evidence *points;
    size_t count;
} suite;

static repeat_set repeats_of(const measurement *m) {
    return (repeat_set){m->speeds, m->repeats, m->scatter, m->sampling_error};
}

// Only `clsweep ab` gives one run the labels a and b.
static bool ran_in_turns(const measurement *x, const measurement *y) {
    return x->turns != 0 && x->turns == y->turns && strcmp(x->row.label, y->row.label) != 0 &&
           choice_index(SIDE_LABELS, x->row.label) >= 0 &&
           choice_index(SIDE_LABELS, y->row.label) >= 0;
}

// One size can fit one device's cache and not another's, and a map can copy on one and not on
// another. On one model it is the same work.
static bool is_like_work(const result *a, const result *b) {
    return (strcmp(a->device, b->device) == 0 && a->bytes == b->bytes) ||
           (is_cache_sized(a) == is_cache_sized(b) && figure_of(a).unit == figure_of(b).unit &&
            result_has_note(a, "zero-copy") == result_has_note(b, "zero-copy"));
}

// A rate that a cache or the cost of a call still shapes says nothing about another size.
static bool are_sizes_alike(const comparison *c, const line *l, const result *a, const result *b) {
    return a->bytes == b->bytes || c->settings->match != MATCH_BEST || l->key.bytes == ABSENT ||
           is_best_at_any_size(a) || (has_levelled_off(a) && has_levelled_off(b));
}

static void weigh(const comparison *c, const line *l, entry *e, const reference *against,
                  suite *s) {
    e->ratio = NAN;
    e->baseline_has_figure = against->source != NULL;
    if (!entry_has_figure(e) || !against->source) {
        return;
    }
    const result *const row = &e->best->row;
    if (!c->settings->own_device &&
        !(is_like_work(row, &against->row) && are_sizes_alike(c, l, row, &against->row))) {
        return;
    }
    e->against = against->source;
    e->ratio = speed_ratio(row, &against->row);
    if ((c->against_median || e->best != against->source) && !isnan(e->ratio) &&
        MIN(e->best->repeats, against->source->repeats) >= LEAST_REPEATS) {
        s->entries = room_for_one_more(s->entries, s->count, sizeof *s->entries);
        s->points = room_for_one_more(s->points, s->count, sizeof *s->points);
        s->entries[s->count] = e;
        s->points[s->count] =
            evidence_of(e->ratio, repeats_of(e->best), repeats_of(against->source),
                        ran_in_turns(e->best, against->source));
        e->ratio = s->points[s->count++].ratio;
    }
}

// Squares, so that one line at half speed outweighs many that noise has moved a little.
static void count_shortfall(group *g, const entry *e, bool most_have_figure) {
    const bool missing = most_have_figure && !entry_has_figure(e);
    const double ratio = missing ? 0.5 : e->ratio;
    g->missing += missing && e->failed == 0;
    g->shortfall += ratio < 1 ? log(ratio) * log(ratio) : 0;
}

static void weigh_family(comparison *c, size_t family, suite *s) {
    size_t *const members = allocate(c->group_count, sizeof *members);
    const size_t count = family_members(c, family, members);
    const measurement **const figures = allocate(count, sizeof *figures);
    for (line *l = c->lines; WITHIN(l, c->lines, c->line_count); l++) {
        size_t figure_count = 0;
        for (size_t i = 0; i < count; i++) {
            const entry *const e = &l->entries[members[i]];
            if (entry_has_figure(e) && (c->against_median || members[i] == family)) {
                figures[figure_count++] = e->best;
            }
        }
        const reference against = median_reference(figures, figure_count);
        for (size_t i = 0; i < count; i++) {
            entry *const e = &l->entries[members[i]];
            weigh(c, l, e, &against, s);
            count_shortfall(&c->groups[members[i]], e, 2 * figure_count > count);
        }
    }
    free(figures);
    free(members);
}

// The slowest repeat of any baseline, as a share of its point's speed.
static double worst_disturbance(const suite *s) {
    double worst = 1;
    for (size_t i = 0; i < s->count; i++) {
        const measurement *const baseline = s->entries[i]->against;
        for (size_t r = 0; r < baseline->repeats; r++) {
            worst = fmin(worst, baseline->speeds[r]);
        }
    }
    return worst;
}

// Whether what the newest runs show takes the place of what all runs show together.
static bool prevails(const comparison *c, const entry *all, const entry *newest,
                     double disturbance) {
    const verdict found = newest->judged.verdict;
    const bool leans_slower = 1 / newest->ratio > 1 + c->settings->threshold_percent / 100;
    // Among hundreds of points some repeat is always disturbed, so a lone one must be slower by
    // twice as much as any other was.
    const bool is_lone = newest->best->repeats < LEAST_REPEATS;
    if (found == VERDICT_SLOWER || is_lone) {
        return found == VERDICT_SLOWER && all->judged.verdict != VERDICT_SLOWER &&
               (!is_lone || newest->ratio < disturbance * disturbance);
    }
    return found == VERDICT_INCONCLUSIVE ? leans_slower && (all->judged.verdict == VERDICT_SAME ||
                                                            all->judged.verdict == VERDICT_FASTER)
                                         : all->judged.verdict == VERDICT_SLOWER ||
                                               all->judged.verdict == VERDICT_INCONCLUSIVE;
}

// A file may hold the runs of several builds of a driver, and the old ones must not hide what the
// newest shows. So the suite is judged again, with only the newest `least` repeats of each point.
static void judge_newest_runs(comparison *c, const suite *s, const measurement **whole,
                              size_t least) {
    entry *const newest = allocate(s->count, sizeof *newest);
    evidence *const points = allocate(s->count, sizeof *points);
    bool any = false;
    for (size_t i = 0; i < s->count; i++) {
        const measurement *const m = measurement_of_newest(whole[i], least, &c->memory);
        const double ratio = m ? speed_ratio(&m->row, &s->entries[i]->against->row) : NAN;
        points[i] = s->points[i];
        if (!isnan(ratio)) {
            newest[i] = (entry){.best = m, .ratio = ratio};
            points[i] =
                evidence_of(ratio, repeats_of(m), repeats_of(s->entries[i]->against), false);
            any = true;
        }
    }
    judgement *const judged =
        judge_suite(points, any ? s->count : 0, c->settings->threshold_percent / 100);
    const double disturbance = worst_disturbance(s);
    for (size_t i = 0; any && i < s->count; i++) {
        entry *const e = s->entries[i];
        newest[i].judged = judged[i];
        if (newest[i].best && prevails(c, e, &newest[i], disturbance)) {
            e->best = newest[i].best;
            e->ratio = newest[i].ratio;
            e->judged = judged[i];
            e->is_of_newest_runs = true;
        }
    }
    free(judged);
    free(points);
    free(newest);
}

static void judge(comparison *c) {
    suite s = {0};
    for (size_t family = 0; family < c->group_count; family++) {
        if (c->groups[family].family == family) {
            weigh_family(c, family, &s);
        }
    }
    judgement *const judged = judge_suite(s.points, s.count, c->settings->threshold_percent / 100);
    const measurement **const whole = allocate(s.count, sizeof *whole);
    for (size_t i = 0; i < s.count; i++) {
        s.entries[i]->judged = judged[i];
        whole[i] = s.entries[i]->best;
    }
    if (c->settings->own_device) {
        judge_newest_runs(c, &s, whole, LEAST_REPEATS);
        judge_newest_runs(c, &s, whole, 1);
    }
    free(whole);
    free(judged);
    free(s.entries);
    free(s.points);
}

static int worst_first(const void *left, const void *right) {
    const group *const a = *(const group *const *)left;
    const group *const b = *(const group *const *)right;
    // Host variants follow the devices: a fleet is checked for its cards.
    return a->failed != b->failed         ? ORDER(b->failed, a->failed)
           : a->is_host != b->is_host     ? ORDER(a->is_host, b->is_host)
           : a->shortfall != b->shortfall ? ORDER(b->shortfall, a->shortfall)
                                          : compare_naturally(a->name, b->name);
}

static void put_worst_first(comparison *c) {
    const group **const sorted = arena_take(&c->memory, c->group_count * sizeof *sorted);
    for (size_t g = 0; g < c->group_count; g++) {
        sorted[g] = &c->groups[g];
    }
    qsort(sorted, c->group_count, sizeof *sorted, worst_first);
    for (size_t g = 0; g < c->group_count; g++) {
        c->order[g] = (size_t)(sorted[g] - c->groups);
    }
}

comparison comparison_make(const dataset *data, const input *in, const compare_settings *settings) {
    comparison c = {data, in, settings};
    find_groups(&c);
    choose_baselines(&c);
    match_lines(&c);
    judge(&c);
    if (c.against_median) {
        put_worst_first(&c);
    }
    return c;
}

void comparison_free(comparison *c) {
    free(c->lines);
    arena_free(&c->memory);
}
