#include "compare/verdict.h"

#include <math.h>
#include <stdlib.h>

#include "compare/student.h"

// The chance of any false `faster` or `slower` in a suite, and of each end of an interval.
#define RISK 0.05
// A figure is written with four digits, so repeats that are equal may differ by this much.
#define ROUNDING 1e-4

const char *const VERDICT_NAMES[VERDICT_COUNT] = {"", "inconclusive", "same", "faster", "slower"};

// ---- One point

static int by_value(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return ORDER(a, b);
}

typedef struct {
    double mean, variance, freedom;
} moments;

// Yuen's (1974): the outer fifths are left out of the mean and pulled in for the variance, so that
// a disturbed repeat decides nothing. Under five repeats these are the ordinary moments.
static moments trimmed_moments(repeat_set side, const double *partners) {
    const size_t n = side.count;
    if (n == 1) {
        return (moments){.mean = log(side.speeds[0])};
    }
    double *const logs = allocate(n, sizeof *logs);
    for (size_t i = 0; i < n; i++) {
        logs[i] = log(side.speeds[i] / (partners ? partners[i] : 1));
    }
    qsort(logs, n, sizeof *logs, by_value);
    const size_t cut = n / 5;
    const double kept = (double)(n - 2 * cut);
    double sum = 0;
    for (size_t i = cut; i < n - cut; i++) {
        sum += logs[i];
    }
    const double centre = (sum + (double)cut * (logs[cut] + logs[n - 1 - cut])) / (double)n;
    double squares = 0;
    for (size_t i = 0; i < n; i++) {
        squares += pow(logs[MIN(MAX(i, cut), n - 1 - cut)] - centre, 2);
    }
    free(logs);
    return (moments){sum / kept, squares / (kept - 1) * (double)n / kept, kept - 1};
}

evidence evidence_of(double ratio, repeat_set subject, repeat_set baseline, bool in_turns) {
    const moments a = trimmed_moments(subject, in_turns ? baseline.speeds : NULL);
    const moments b = in_turns ? (moments){0} : trimmed_moments(baseline, NULL);
    const double change = log(ratio) + a.mean - b.mean;
    const double freedom = a.freedom + b.freedom;
    const double variance =
        in_turns ? a.variance / 2 : (a.variance * a.freedom + b.variance * b.freedom) / freedom;
    return (evidence){
        .ratio = in_turns ? exp(change) : ratio,
        .change = change,
        .variance = fmax(variance, ROUNDING * ROUNDING),
        .freedom = freedom,
        .count = 2 / (1 / (double)subject.count + 1 / (double)baseline.count),
        .scatter = subject.scatter + baseline.scatter,
        .least_variance = (pow(subject.sampling_error, 2) + pow(baseline.sampling_error, 2)) / 2,
        .in_turns = in_turns,
    };
}

size_t next_look(size_t count) {
    size_t look = LEAST_REPEATS;
    while (look <= count) {
        look *= 2;
    }
    return look;
}

// Look k spends 1/(k(k+1)) of the risk, which sums to 1 however many looks follow.
static double risk_at(const evidence *e, double count) {
    const double look = 1 + ceil(log2(count / LEAST_REPEATS) - 1e-9);
    return e->in_turns ? RISK / (look * (look + 1)) : RISK;
}

// ---- The suite's opinion of a point's variance (Smyth 2004)

typedef struct {
    double scatter;
    size_t point;
    double log_variance; // without its bias
    double trend;        // the mean of that among its neighbours
} neighbour;

static int by_scatter(const void *left, const void *right) {
    const neighbour *const a = left;
    const neighbour *const b = right;
    return a->scatter != b->scatter ? by_value(&a->scatter, &b->scatter)
                                    : ORDER(a->point, b->point);
}

// A kernel that runs for a millisecond repeats a hundred times better than a launch does, and the
// scatter of their samples tells them apart. So a point learns from the third most like it.
static neighbour *follow_trend(const evidence *points, size_t count) {
    enum { LEAST_NEIGHBOURS = 30 };
    neighbour *const all = allocate(count, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        all[i] = (neighbour){points[i].scatter, i,
                             log(points[i].variance) - log_variance_mean(points[i].freedom)};
    }
    qsort(all, count, sizeof *all, by_scatter);
    const size_t span = MIN(count, MAX(count / 3, LEAST_NEIGHBOURS));
    double sum = 0;
    for (size_t i = 0, end = 0; i < count; i++) {
        for (; end < span || (end < count && end <= i + span / 2); end++) {
            sum += all[end].log_variance - (end >= span ? all[end - span].log_variance : 0);
        }
        all[i].trend = sum / (double)span;
    }
    return all;
}

// How many degrees of freedom the trend is worth: few if the variances stray from it by more than
// chance explains, and never more than the other points have.
static double prior_freedom(const evidence *points, const neighbour *all, size_t count) {
    double excess = 0;
    double freedom = 0;
    for (const neighbour *n = all; count > 1 && WITHIN(n, all, count); n++) {
        excess += pow(n->log_variance - n->trend, 2) / (double)(count - 1) -
                  log_variance_variance(points[n->point].freedom) / (double)count;
        freedom += points[n->point].freedom * (double)(count - 1) / (double)count;
    }
    return count > 1 ? log_variance_freedom(excess, freedom) : 0;
}

static double moderated_variance(const evidence *e, const neighbour *n, double prior) {
    const double expected = prior > 0 ? exp(n->trend + log_variance_mean(prior)) : 0;
    // One wild point among steady ones keeps its own variance (Love, Huber and Anders 2014).
    const bool is_outlier =
        n->log_variance - n->trend > 2 * sqrt(log_variance_variance(e->freedom));
    const double moderated = (prior * expected + e->freedom * e->variance) / (prior + e->freedom);
    return fmax(is_outlier ? fmax(e->variance, moderated) : moderated, e->least_variance);
}

// ---- The test

typedef struct {
    const evidence *e;
    double variance, prior_freedom;
    double margin; // the logarithm of the threshold
    size_t suite_size;
} test;

static verdict side_of_margin(double change, double margin) {
    return change > margin ? VERDICT_FASTER : change < -margin ? VERDICT_SLOWER : VERDICT_SAME;
}

// The verdict if `count` repeats a side showed the same change and variance.
static verdict verdict_at(const test *t, double count) {
    const double size = fabs(t->e->change);
    const double error = sqrt(2 * t->variance / count);
    const double freedom = t->prior_freedom + t->e->freedom * (count / t->e->count);
    const double risk = risk_at(t->e, count);
    const bool clear_of_margin = student_tail(fabs(size - t->margin) / error, freedom) < risk;
    const bool settled =
        clear_of_margin && (size < t->margin ||
                            2 * student_tail(size / error, freedom) < risk / (double)t->suite_size);
    return settled ? side_of_margin(t->e->change, t->margin) : VERDICT_INCONCLUSIVE;
}

static size_t repeats_needed(const test *t) {
    for (size_t n = (size_t)t->e->count + 1; n <= MOST_REPEATS_NEEDED; n += 1 + n / 8) {
        if (verdict_at(t, (double)n) != VERDICT_INCONCLUSIVE) {
            return n;
        }
    }
    return 0;
}

static judgement judge_point(const test *t) {
    const evidence *const e = t->e;
    const double reach = sqrt(2 * t->variance / e->count) *
                         student_quantile(risk_at(e, e->count), t->prior_freedom + e->freedom);
    // The ratio of the medians is what people see, so neither interval nor verdict may deny it.
    const verdict found = verdict_at(t, e->count);
    const bool settled = found == side_of_margin(log(e->ratio), t->margin);
    return (judgement){settled ? found : VERDICT_INCONCLUSIVE,
                       fmin(exp(e->change - reach), e->ratio),
                       fmax(exp(e->change + reach), e->ratio), settled ? 0 : repeats_needed(t)};
}

judgement *judge_suite(const evidence *points, size_t count, double threshold) {
    judgement *const judged = allocate(count, sizeof *judged);
    neighbour *const all = follow_trend(points, count);
    const double prior = prior_freedom(points, all, count);
    for (const neighbour *n = all; WITHIN(n, all, count); n++) {
        const evidence *const e = &points[n->point];
        judged[n->point] = judge_point(
            &(test){e, moderated_variance(e, n, prior), prior, log1p(threshold), count});
    }
    free(all);
    return judged;
}
