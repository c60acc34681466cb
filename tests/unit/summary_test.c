#include "unit.h"

#include <math.h>
#include <stdlib.h>

#include "summary/answers.h"
#include "summary/levels.h"

static result timed(const char *benchmark, const char *variant, int64_t bytes, figure f) {
    result row = result_empty();
    row.benchmark = benchmark;
    row.variant = variant;
    row.bytes = bytes;
    row.status = STATUS_OK;
    row.median_ns = row.wall_ns = llround(figure_is_rate(f) ? (double)bytes / f.value : f.value);
    figure_put(&row, f);
    return row;
}

static void add_rate(findings *found, int64_t bytes, int64_t local, double gb_per_s) {
    result row = timed("new", "load", bytes, (figure){gb_per_s, UNIT_GB_PER_S});
    row.local_size = local;
    findings_add(found, &row);
}

static void assert_closing(const findings *found, const char *benchmark, const char *expected) {
    text out = {0};
    answers_add_closing(found, benchmark, &out);
    assert_string_equal(text_string(&out), expected);
    text_free(&out);
}

static void every_repeat_counts_however_many_there_are(void **state) {
    (void)state;
    findings found = {0};
    for (int i = 0; i < 70; i++) {
        add_rate(&found, MIB, 64, i < 32 ? 10 : 5);
        assert_true(findings_best(&found, &(query){0})->figure == (i < 63 ? 10 : i > 63 ? 5 : 7.5));
    }
    findings_free(&found);
}

static void repeats_are_pooled_and_a_failure_unseats_the_leader(void **state) {
    (void)state;
    findings found = {0};
    add_rate(&found, MIB, 0, 10);
    add_rate(&found, MIB, 32, 20);
    add_rate(&found, MIB, 64, 90);
    add_rate(&found, MIB, 64, 30);
    add_rate(&found, MIB, 64, 40);
    assert_closing(&found, "new",
                   "new load: 40.0 GB/s at 1 MiB with local 64 (the driver's local size: 25%)\n");
    result wrong = timed("new", "load", MIB, (figure){1, UNIT_NS});
    wrong.local_size = 64;
    wrong.status = STATUS_WRONG;
    findings_add(&found, &wrong);
    add_rate(&found, MIB, 64, 40);
    assert_int_equal(findings_best(&found, &(query){0})->local_size, 32);
    findings_free(&found);
}

static void a_long_sweep_keeps_its_leaders_in_bounded_memory(void **state) {
    (void)state;
    findings found = {0};
    add_rate(&found, GIB, 0, 1000);
    add_rate(&found, GIB, 7, 2000);
    for (int64_t i = 0; i < 12000; i++) {
        add_rate(&found, i % 2 ? GIB : i + 1, i + 8, (double)(1 + draw(1500)));
    }
    assert_in_range(found.count, 1, 4096);
    assert_closing(&found, "new",
                   "new load: 2000 GB/s at 1 GiB with local 7 (the driver's local size: 50%)\n");
    findings_free(&found);
}

static void a_mapping_is_no_route(void **state) {
    (void)state;
    static const struct {
        const char *variant;
        int64_t bytes;
        double gb_per_s;
    } ROWS[] = {{"write", MIB, 8},  {"staged-write", MIB, 4},  {"map-write", MIB, 50},
                {"write", GIB, 10}, {"staged-write", GIB, 40}, {"map-write", GIB, 50}};
    findings found = {0};
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        result row = timed("transfer", ROWS[i].variant, ROWS[i].bytes,
                           (figure){ROWS[i].gb_per_s, UNIT_GB_PER_S});
        row.memory = "use-host-ptr";
        row.wall_ns *= 2;
        findings_add(&found, &row);
    }
    assert_closing(&found, "transfer",
                   "Fastest route to the device: write (use-host-ptr) from 1 MiB, staged-write "
                   "(use-host-ptr) from 1 GiB; 20.0 GB/s at 1 GiB\n"
                   "Unmapping, without the host's writes: 50.0 GB/s at 1 GiB\n");
    findings_free(&found);
}

static void a_problem_has_one_winner_set_against_its_reference(void **state) {
    (void)state;
    static const struct {
        const char *variant, *params;
        double ns;
    } ROWS[] = {{"plain", "N=8 problem=N reference=1 source=ab", 900},
                {"tiled", "N=8 T=2 problem=N source=ab", 300},
                {"other", "N=8 T=4 problem=N source=ab", 200},
                {"tiled", "N=9 T=2 problem=N source=ab", 500}};
    findings found = {0};
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        result row = timed("kernel", ROWS[i].variant, KIB, (figure){ROWS[i].ns, UNIT_NS});
        row.params = ROWS[i].params;
        findings_add(&found, &row);
    }
    assert_closing(&found, "kernel",
                   "other N=8: 200 ns, 4.50 times the reference, with N=8 T=4 source=ab\n"
                   "tiled N=9: 500 ns with N=9 T=2 source=ab\n");
    findings_free(&found);
}

// The times are of 4 KiB and each size that is `step` times the one before.
static void assert_levels(int64_t step, const char *times_ns, const char *expected) {
    findings found = {0};
    string_list times = {0};
    string_list_split(&times, times_ns, " ");
    int64_t bytes = 4 * KIB;
    for (size_t i = 0; i < times.count; i++, bytes *= step) {
        const result row =
            timed("latency", "chase", bytes, (figure){strtod(times.items[i], NULL), UNIT_NS});
        findings_add(&found, &row);
    }
    string_list_free(&times);
    const cache_levels levels = cache_levels_of(&found, (query){0});
    text out = {0};
    cache_levels_add(&out, &levels, false);
    assert_string_equal(text_string(&out), expected);
    text_free(&out);
    findings_free(&found);
}

static void cache_levels_end_where_the_latency_steps_up(void **state) {
    (void)state;
    // A tilted plateau, points on the steps, and one spike of noise.
    assert_levels(2, "1 1 1 1.1 3.3 3.4 9 3.9 4.4 9.5 13 14 15 40 95 110 125",
                  "32 KiB, 1 MiB, 16 MiB");
    assert_levels(4, "20 20 20 100 143 143 145 330 347", "64 KiB, 16 MiB");
    // One cache whose latency doubles by degrees.
    assert_levels(2, "1.8 1.8 1.8 2 3.6 4.6 5.9 6.5 7.6 30 117 120 131", "32 KiB, 1 MiB");
    // The sizes stop on a step, inside a cache, and too soon for any level.
    assert_levels(4, "20 20 143 143 300", "16 KiB, 256 KiB");
    assert_levels(4, "20 20 143 143", "16 KiB");
    assert_levels(2, "20 21 20 22", "");
    assert_levels(2, "20", "");
    assert_levels(2, "", "");
}

static void searched_levels_come_first_and_take_the_quicker_time(void **state) {
    (void)state;
    findings found = {0};
    result row = timed("latency", "levels", GIB, (figure){.value = 350, .unit = UNIT_NS});
    row.params = "found-levels=2 found-l1-bytes=229376 found-l1-ns=26 found-l2-bytes=27262976 "
                 "found-l2-ns=153";
    findings_add(&found, &row);
    const load_time chased[] = {{4 * KIB, 20}, {256 * KIB, 86}, {MIB, 170}, {GIB, 340}};
    for (size_t i = 0; i < COUNT_OF(chased); i++) {
        row = timed("latency", "chase", chased[i].bytes,
                    (figure){.value = chased[i].ns, .unit = UNIT_NS});
        findings_add(&found, &row);
    }
    assert_closing(&found, "latency",
                   "One dependent load: 340 ns at 1 GiB\n"
                   "The caches end at: 224 KiB (20.0 ns), 26 MiB (153 ns)\n");
    findings_free(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_repeat_counts_however_many_there_are),
        cmocka_unit_test(repeats_are_pooled_and_a_failure_unseats_the_leader),
        cmocka_unit_test(a_long_sweep_keeps_its_leaders_in_bounded_memory),
        cmocka_unit_test(a_mapping_is_no_route),
        cmocka_unit_test(a_problem_has_one_winner_set_against_its_reference),
        cmocka_unit_test(cache_levels_end_where_the_latency_steps_up),
        cmocka_unit_test(searched_levels_come_first_and_take_the_quicker_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
