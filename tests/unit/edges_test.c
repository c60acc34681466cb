// The search for the caches' ends, on imagined hierarchies with noise that only adds.
#include "unit.h"

#include <string.h>

#include "latency/edges.h"
#include "summary/levels.h"

typedef struct {
    load_time levels[4];    // each one's capacity and time; the last is the memory, with 0 bytes
    uint64_t spike_percent; // of runs, which take up to nine times as long
    bool vanishes;          // the third level, after the first curve
    int64_t curves;
} hierarchy;

static double time_a_load(void *context, int64_t bytes, int tries, double enough_ns) {
    hierarchy *const h = context;
    if (bytes == SMALLEST_SET_BYTES && h->curves++ > 0 && h->vanishes) {
        h->levels[2] = h->levels[3];
    }
    const load_time *serving = h->levels;
    while (serving->bytes > 0 && bytes > serving->bytes) {
        serving++;
    }
    double least_ns = 1e9;
    for (int i = 0; i < tries && least_ns > enough_ns; i++) {
        const double slowdown = draw(100) < h->spike_percent ? (double)(2 + draw(8)) : 1;
        least_ns = MIN(least_ns, serving->ns * slowdown);
    }
    return least_ns;
}

static bool finds(hierarchy h, int64_t largest_cache_bytes, const char *expected) {
    const cache_levels found = edges_find(&(load_timer){.time = time_a_load, .context = &h},
                                          256 * MIB, largest_cache_bytes);
    text params = {0};
    text words = {0};
    cache_levels read_back;
    params_add_levels(&params, &found);
    assert_true(params_find_levels(text_string(&params), &read_back));
    cache_levels_add(&words, &read_back, false);
    const bool same = strcmp(text_string(&words), expected) == 0;
    text_free(&params);
    text_free(&words);
    return same;
}

static const hierarchy PROCESSOR = {
    .levels = {{48 * KIB, 1.2}, {1280 * KIB, 4}, {30 * MIB, 20}, {0, 90}}};

static void bisection_finds_ends_between_the_powers_of_two(void **state) {
    (void)state;
    assert_true(finds(PROCESSOR, 30 * MIB, "48 KiB, 1.25 MiB, 30 MiB"));
    const hierarchy gpu = {.levels = {{230 * KIB, 20}, {25 * MIB, 140}, {0, 340}}};
    assert_true(finds(gpu, 0, "224 KiB, 24 MiB"));
    assert_true(finds((hierarchy){.levels = {{0, 100}}}, 0, ""));
}

static void a_fifth_of_the_runs_may_be_disturbed(void **state) {
    (void)state;
    hierarchy noisy = PROCESSOR;
    noisy.spike_percent = 20;
    int right = 0;
    for (int i = 0; i < 200; i++) {
        right += finds(noisy, 30 * MIB, "48 KiB, 1.25 MiB, 30 MiB");
    }
    assert_in_range(right, 196, 200);
}

static void a_level_must_repeat_and_be_like_a_processors_own(void **state) {
    (void)state;
    hierarchy fleeting = PROCESSOR;
    fleeting.vanishes = true;
    assert_true(finds(fleeting, 0, "48 KiB, 1.25 MiB"));
    assert_true(finds(PROCESSOR, 256 * MIB, "48 KiB, 1.25 MiB"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bisection_finds_ends_between_the_powers_of_two),
        cmocka_unit_test(a_fifth_of_the_runs_may_be_disturbed),
        cmocka_unit_test(a_level_must_repeat_and_be_like_a_processors_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
