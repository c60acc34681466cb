// The rule on simulated suites. Every draw is seeded, so the rates are the same on every run.
#include "unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/student.h"
#include "compare/verdict.h"
#include "dataset/dataset.h"

enum { POINTS = 300, MOST_REPEATS = 48 };
#define THRESHOLD 0.05

static double uniform(void) {
    return ((double)draw(1000000007) + 0.5) / 1000000007;
}

static double normal(void) {
    return sqrt(-2 * log(uniform())) * cos(2 * acos(-1) * uniform());
}

typedef struct {
    double speeds[2][MOST_REPEATS]; // the baseline's, then the subject's
    size_t count;
    double noise, slowdown, scatter;
} point;

// What real repeats have beyond log-normal noise.
typedef struct {
    double disturbed; // the share of repeats that other work slows by up to a half
    double drift;     // noise that both sides of a repeat share
} weather;

static void measure_up_to(point *p, size_t count, weather w) {
    for (; p->count < count; p->count++) {
        const double shared = w.drift * normal();
        for (size_t side = 0; side < 2; side++) {
            const double hit = uniform() < w.disturbed ? 1 + uniform() : 1;
            p->speeds[side][p->count] =
                exp(shared + p->noise * normal()) / hit / (side ? 1 + p->slowdown : 1);
        }
    }
}

static evidence weigh(const point *p, bool in_turns) {
    double relative[2][MOST_REPEATS];
    double medians[2];
    for (size_t side = 0; side < 2; side++) {
        memcpy(relative[side], p->speeds[side], sizeof relative[side]);
        medians[side] = median_of(relative[side], p->count);
        for (size_t i = 0; i < p->count; i++) {
            relative[side][i] = p->speeds[side][i] / medians[side];
        }
    }
    return evidence_of(medians[1] / medians[0], (repeat_set){relative[1], p->count, p->scatter},
                       (repeat_set){relative[0], p->count, p->scatter}, in_turns);
}

static judgement *judge(const point *points, size_t count, bool in_turns, double threshold) {
    static evidence weighed[POINTS];
    for (size_t i = 0; i < count; i++) {
        weighed[i] = weigh(&points[i], in_turns);
    }
    return judge_suite(weighed, count, threshold);
}

static judgement judge_first(const point *points, size_t count, double threshold) {
    judgement *const all = judge(points, count, false, threshold);
    const judgement first = all[0];
    free(all);
    return first;
}

typedef struct {
    size_t suites, points, repeats;
    double noise, slowdown; // every tenth point has the slowdown
    double unlike;          // the noise of a point is up to this many times less
    weather weather;
    bool in_turns; // inconclusive points are measured on, up to MOST_REPEATS
} scenario;

typedef struct {
    double tripped;       // of the suites, by a point that did not change
    double caught;        // of the slowed points
    double same, covered; // of the other points; of all intervals
} rates;

static judgement *run_suite(const scenario *s, point *points) {
    for (size_t i = 0; i < s->points; i++) {
        const double noise = s->noise / pow(fmax(s->unlike, 1), uniform());
        points[i] = (point){.noise = noise,
                            .slowdown = i % 10 == 0 ? s->slowdown : 0,
                            .scatter = noise * exp(normal())};
        measure_up_to(&points[i], s->repeats, s->weather);
    }
    judgement *judged = judge(points, s->points, s->in_turns, THRESHOLD);
    for (size_t n = next_look(s->repeats); s->in_turns && n <= MOST_REPEATS; n = next_look(n)) {
        for (size_t i = 0; i < s->points; i++) {
            measure_up_to(&points[i], judged[i].verdict == VERDICT_INCONCLUSIVE ? n : 0,
                          s->weather);
        }
        free(judged);
        judged = judge(points, s->points, true, THRESHOLD);
    }
    return judged;
}

static rates simulate(scenario s) {
    static point points[POINTS];
    rates sum = {0};
    double slowed = 0;
    for (size_t suite = 0; suite < s.suites; suite++) {
        judgement *const judged = run_suite(&s, points);
        bool tripped = false;
        for (size_t i = 0; i < s.points; i++) {
            const bool changed = points[i].slowdown > 0;
            const double truth = 1 / (1 + points[i].slowdown);
            slowed += changed;
            sum.caught += changed && judged[i].verdict == VERDICT_SLOWER;
            tripped |= !changed && judged[i].verdict == VERDICT_SLOWER;
            sum.same += !changed && judged[i].verdict == VERDICT_SAME;
            sum.covered += judged[i].low <= truth && truth <= judged[i].high;
        }
        sum.tripped += tripped;
        free(judged);
    }
    const double all = (double)(s.suites * s.points);
    const rates r = {sum.tripped / (double)s.suites, sum.caught / fmax(slowed, 1),
                     sum.same / (all - slowed), sum.covered / all};
    print_message("noise %2.0f%%, slowdown %2.0f%%: %.1f%% tripped falsely, %.1f%% caught, %.1f%% "
                  "same, %.1f%% covered\n",
                  100 * s.noise, 100 * s.slowdown, 100 * r.tripped, 100 * r.caught, 100 * r.same,
                  100 * r.covered);
    return r;
}

static void the_distributions_agree_with_printed_tables(void **state) {
    (void)state;
    assert_float_equal(student_quantile(0.025, 1), 12.706, 0.001);
    assert_float_equal(student_quantile(0.05, 4), 2.132, 0.001);
    assert_float_equal(student_quantile(0.0005, 5), 6.869, 0.001);
    assert_float_equal(student_quantile(0.005, 120), 2.617, 0.001);
    assert_float_equal(log_variance_mean(2), -0.57722, 0.0001);    // Euler's constant
    assert_float_equal(log_variance_variance(2), 1.64493, 0.0001); // π²/6
    assert_float_equal(log_variance_freedom(1.64493, 100), 2, 0.001);
    assert_float_equal(log_variance_freedom(-1, 100), 100, 0.001);
}

static void at_most_5_in_100_identical_suites_trip(void **state) {
    (void)state;
    const double noises[] = {0.02, 0.05, 0.2};
    for (size_t i = 0; i < COUNT_OF(noises); i++) {
        const rates r = simulate((scenario){200, POINTS, 3, noises[i]});
        assert_true(r.tripped <= 0.05);
        assert_true(r.covered >= 0.89 && r.covered <= 0.92);
    }
}

static void slowdowns_are_caught(void **state) {
    (void)state;
    assert_true(simulate((scenario){50, POINTS, 3, 0.02, 0.15}).caught >= 0.95);
    assert_true(simulate((scenario){100, POINTS, 3, 0.05, 0.25}).caught >= 0.90);
}

static void steady_points_are_the_same(void **state) {
    (void)state;
    assert_true(simulate((scenario){10, POINTS, 3, 0.01}).same >= 0.99);
}

static void a_slowdown_at_the_threshold_is_seldom_the_same(void **state) {
    (void)state;
    static point points[POINTS];
    judgement *const judged = run_suite(&(scenario){1, POINTS, 3, 0.01, THRESHOLD}, points);
    int same = 0;
    for (size_t i = 0; i < POINTS; i += 10) {
        same += judged[i].verdict == VERDICT_SAME;
    }
    assert_in_range(same, 0, 4);
    free(judged);
}

static void unlike_variances_heavy_tails_and_small_suites_trip_no_more(void **state) {
    (void)state;
    assert_true(simulate((scenario){200, POINTS, 3, 0.2, .unlike = 200}).tripped <= 0.05);
    assert_true(simulate((scenario){200, POINTS, 3, 0.02, .weather = {0.05}}).tripped <= 0.05);
    assert_true(simulate((scenario){100, POINTS, 6, 0.1, .weather = {0.05}}).tripped <= 0.05);
    for (size_t points = 1; points <= 16; points *= 4) {
        assert_true(simulate((scenario){1000, points, 3, 0.2}).tripped <= 0.05);
    }
}

static void looking_again_settles_points_and_trips_no_more(void **state) {
    (void)state;
    const weather loaded = {.disturbed = 0.1, .drift = 0.3};
    assert_true(simulate((scenario){400, 4, 3, 0.2, 0, 0, loaded, true}).tripped <= 0.05);
    const rates r = simulate((scenario){100, 30, 3, 0.03, 0.3, 0, loaded, true});
    assert_true(r.tripped <= 0.05 && r.caught >= 0.95 && r.same >= 0.9);
}

static void a_fall_from_100_to_70_is_slower_alone_and_in_any_steadier_suite(void **state) {
    (void)state;
    static point points[POINTS];
    const point fall = {{{95, 100, 105}, {67, 70, 73}}, 3};
    const judgement alone = judge_first(&fall, 1, 0.1);
    assert_int_equal(alone.verdict, VERDICT_SLOWER);
    assert_float_equal(alone.low, 0.6456, 0.0001); // the ordinary two-sample t interval
    assert_float_equal(alone.high, 0.7593, 0.0001);
    const double noises[] = {0, 0.002, 0.02, 0.05};
    for (size_t i = 0; i < COUNT_OF(noises); i++) {
        free(run_suite(&(scenario){1, POINTS, 3, noises[i]}, points));
        points[0] = fall;
        assert_int_equal(judge_first(points, POINTS, 0.1).verdict, VERDICT_SLOWER);
    }
}

static void one_wild_point_does_not_borrow_the_steadiness_of_the_rest(void **state) {
    (void)state;
    static point points[POINTS];
    free(run_suite(&(scenario){1, POINTS, 3, 0.02}, points));
    points[0] = (point){{{100, 101, 80}, {70, 80, 100}}, 3};
    assert_int_equal(judge_first(points, POINTS, THRESHOLD).verdict, VERDICT_INCONCLUSIVE);
}

static void the_repeats_that_it_asks_for_settle_the_point(void **state) {
    (void)state;
    point p = {{{92, 100, 108}, {80, 87, 94}}, 3};
    const judgement first = judge_first(&p, 1, THRESHOLD);
    assert_int_equal(first.verdict, VERDICT_INCONCLUSIVE);
    assert_in_range(first.repeats_needed, 5, 9);
    for (; p.count < 2 * first.repeats_needed; p.count++) {
        p.speeds[0][p.count] = p.speeds[0][p.count - 3];
        p.speeds[1][p.count] = p.speeds[1][p.count - 3];
    }
    assert_int_equal(judge_first(&p, 1, THRESHOLD).verdict, VERDICT_SLOWER);
    const point on_the_line = {{{99.75, 105, 110.25}, {95, 100, 105}}, 3};
    assert_int_equal(judge_first(&on_the_line, 1, THRESHOLD).repeats_needed, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_distributions_agree_with_printed_tables),
        cmocka_unit_test(at_most_5_in_100_identical_suites_trip),
        cmocka_unit_test(slowdowns_are_caught),
        cmocka_unit_test(steady_points_are_the_same),
        cmocka_unit_test(a_slowdown_at_the_threshold_is_seldom_the_same),
        cmocka_unit_test(unlike_variances_heavy_tails_and_small_suites_trip_no_more),
        cmocka_unit_test(looking_again_settles_points_and_trips_no_more),
        cmocka_unit_test(a_fall_from_100_to_70_is_slower_alone_and_in_any_steadier_suite),
        cmocka_unit_test(one_wild_point_does_not_borrow_the_steadiness_of_the_rest),
        cmocka_unit_test(the_repeats_that_it_asks_for_settle_the_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
