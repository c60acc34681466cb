#include "unit.h"

#include "measure/statistics.h"

static void a_hundred_known_times(void **state) {
    (void)state;
    int64_t times[100];
    for (int64_t i = 0; i < 100; i++) {
        times[i] = 10 * (i * 37 % 100 + 1);
    }
    const statistics found = statistics_of(times, COUNT_OF(times));
    const statistics expected = {505, 400, 610, 10, 950, 505, 290, 100};
    assert_memory_equal(&found, &expected, sizeof expected);
}

static void one_time_has_no_spread(void **state) {
    (void)state;
    const statistics found = statistics_of((int64_t[]){7}, 1);
    const statistics expected = {7, ABSENT, ABSENT, 7, 7, 7, ABSENT, 1};
    assert_memory_equal(&found, &expected, sizeof expected);
}

static void the_interval_holds_the_true_median_95_times_in_100(void **state) {
    (void)state;
    for (size_t count = 6; count <= 60; count++) {
        int covered = 0;
        for (int round = 0; round < 4000; round++) {
            int64_t times[60];
            for (size_t i = 0; i < count; i++) {
                times[i] = (int64_t)draw(2000001);
            }
            const statistics found = statistics_of(times, count);
            covered += found.ci_low_ns <= 1000000 && found.ci_high_ns >= 1000000;
        }
        assert_in_range(covered, 3760, 3990); // 95%, less three standard errors
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hundred_known_times),
        cmocka_unit_test(one_time_has_no_spread),
        cmocka_unit_test(the_interval_holds_the_true_median_95_times_in_100),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
