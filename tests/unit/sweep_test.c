#include "unit.h"

#include <stdlib.h>

#include "sweep/order.h"
#include "sweep/plan.h"

static const device_info GPU = {.type = DEVICE_GPU,
                                .memory_bytes = 80 * GIB,
                                .max_buffer_bytes = 20 * GIB,
                                .cache_bytes = 4 * MIB,
                                .max_local = 1024,
                                .address_bits = 64,
                                .guard_bytes = LEAST_GUARD_BYTES};

static void plan_stores(plan *out) {
    plan_shape(out, 1, false);
}

static const grid DEFAULTS[] = {
    {GPU_ONLY, NULL, {.unroll = "1,4", .local = "64,256"}},
    {GPU_ONLY, NULL, {.size = "4K,large", .unroll = "1", .local = "256"}},
    {CPU_ONLY, NULL, {.unroll = "32", .local = "1"}},
};

static const benchmark STORES = {
    .name = "stores",
    .variants = (const variant[]){{"only", SHAPE_AXES | HAS(AXIS_MEMORY)}, {0}},
    .usual = {.size = "large", .width = "4", .memory = "device"},
    GRIDS(DEFAULTS),
    .any_two_fix_the_third = true,
    .plan = plan_stores,
};

// The sweep as "size/global/local/unroll" words, with "!" after a skipped point.
static void assert_sweep(axis_lists given, const char *expected) {
    sweep_request request = {0};
    for (axis_id id = 0; id < AXIS_OWN; id++) {
        if (given.at[id]) {
            request_add(&request, AXES[id].name, given.at[id]);
        }
    }
    sweep s = sweep_make(&STORES, &request, &GPU, GIB);
    text found = {0};
    for (int64_t i = 0; i < s.count; i++) {
        plan planned = plan_make(&s, i);
        const int64_t figures[] = {planned.p.size, planned.p.global, planned.p.local,
                                   planned.p.unroll};
        for (size_t f = 0; f < COUNT_OF(figures); f++) {
            text_join(&found, f == 0 ? " " : "/",
                      figures[f] == ABSENT ? "" : axis_spell(&AXES[AXIS_SIZE], figures[f]).s);
        }
        text_add(&found, planned.skip.length > 0 ? "!" : "");
        plan_free(&planned);
    }
    assert_string_equal(text_string(&found), expected);
    text_free(&found);
    sweep_free(&s);
    request_free(&request);
}

static void grids_that_overlap_give_each_point_once(void **state) {
    (void)state;
    assert_sweep((axis_lists){0}, "4K/256/256/1 1G/64M/64/1 1G/64M/256/1 1G/16M/64/4 1G/16M/256/4");
    assert_sweep((axis_lists){.size = "1M,2M", .local = "8"},
                 "1M/64K/8/1 1M/16K/8/4 2M/128K/8/1 2M/32K/8/4");
}

static void any_two_fix_the_third(void **state) {
    (void)state;
    assert_sweep((axis_lists){.size = "1M", .global = "1K", .local = "8"}, "1M/1K/8/64");
    assert_sweep((axis_lists){.unroll = "3", .global = "1K", .local = "8"}, "48K/1K/8/3");
    assert_sweep((axis_lists){.size = "16K,32K", .unroll = "1", .global = "1K", .local = "8"},
                 "16K/1K/8/1 32K/1K/8/1!");
}

static void given_values_are_skipped_and_never_rounded(void **state) {
    (void)state;
    assert_sweep(
        (axis_lists){.size = "1000,1M,20G", .unroll = "1", .local = "48,2048"},
        "1000//48/1! 1000//2K/1! 1M/64K/48/1! 1M/64K/2K/1! 20G/1280M/48/1! 20G/1280M/2K/1!");
}

static void large_is_beyond_the_cache_and_within_the_limits(void **state) {
    (void)state;
    device_info device = GPU;
    assert_int_equal(device_large_bytes(&device, false), GIB);
    assert_int_equal(device_large_bytes(&device, true), 256 * MIB);
    device.max_buffer_bytes = 512 * MIB; // with its guard bands, 512 MiB would not fit
    assert_int_equal(device_large_bytes(&device, false), 256 * MIB);
    device.memory_bytes = 512 * MIB;
    assert_int_equal(device_large_bytes(&device, false), 64 * MIB);
}

static void each_repeat_visits_every_point_in_a_new_order(void **state) {
    (void)state;
    for (int64_t count = 2; count <= 200; count++) {
        const sweep s = {.count = count};
        for (int64_t repeat = 2; repeat <= 6; repeat++) {
            bool *const seen = allocate((size_t)count, sizeof *seen);
            bool differs = false;
            for (int64_t position = 0; position < count; position++) {
                const int64_t index = sweep_order(&s, repeat, position);
                assert_false(seen[index]);
                seen[index] = true;
                differs |= index != sweep_order(&s, repeat - 1, position);
            }
            assert_true(differs);
            free(seen);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids_that_overlap_give_each_point_once),
        cmocka_unit_test(any_two_fix_the_third),
        cmocka_unit_test(given_values_are_skipped_and_never_rounded),
        cmocka_unit_test(large_is_beyond_the_cache_and_within_the_limits),
        cmocka_unit_test(each_repeat_visits_every_point_in_a_new_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
