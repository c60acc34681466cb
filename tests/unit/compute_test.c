// The host's side of clsweep-compute, which most machines have no device to check against.
#include "compute/chains.h"
#include "compute/half.h"
#include "compute/matrix.h"
#include "unit.h"

static void halves_round_to_nearest_even(void **state) {
    (void)state;
    assert_int_equal(half_bits(1), 0x3c00);
    assert_int_equal(half_bits(-0.5F), 0xb800);
    assert_int_equal(half_bits(0), 0);
    assert_int_equal(half_bits(1024.5F), 0x6400);
    assert_int_equal(half_bits(1024.5625F), 0x6401);
    assert_int_equal(half_bits(1025.5F), 0x6402);
    assert_int_equal(half_bits(2047.5F), 0x6800);
    for (uint32_t bits = 0x0400; bits < 0x7c00; bits++) {
        assert_int_equal(half_bits(half_value(bits | HALF_SIGN)), bits | HALF_SIGN);
    }
}

// A chain that settled, or came round again, would let a driver leave steps out unseen.
static void every_step_changes_every_result(void **state) {
    (void)state;
    for (arithmetic_id id = 0; id < ARITHMETIC_COUNT; id++) {
        uint32_t all[CHAIN_STARTS];
        uint32_t some[CHAIN_STARTS];
        const int64_t steps = id == FP16 ? MOST_FP16_STEPS : 8192;
        const int64_t fewer[] = {steps - 1, steps - 128, steps / 2};
        chain_digests(id, 1, 4, steps, all);
        for (size_t i = 0; i < COUNT_OF(fewer); i++) {
            chain_digests(id, 1, 4, fewer[i], some);
            for (size_t item = 0; item < CHAIN_STARTS; item++) {
                assert_int_not_equal(all[item], some[item]);
            }
        }
    }
}

// Whole numbers need no rounding and are never subnormal, so every device agrees on them.
static void halves_count_exactly_to_the_last_step(void **state) {
    (void)state;
    enum { LANES = 16 * CHAIN_STARTS };
    uint32_t before[LANES];
    uint32_t after[LANES];
    const arithmetic *const kind = &ARITHMETICS[FP16];
    const pattern starts = chain_starts(FP16);
    pattern_write(&starts, 0, sizeof before, before);
    pattern_write(&starts, 0, sizeof after, after);
    kind->advance(after, NULL, LANES, MOST_FP16_STEPS, kind->constants);
    for (size_t i = 0; i < 2 * COUNT_OF(after); i++) {
        const size_t shift = i % 2 * 16;
        assert_int_equal(half_value(after[i / 2] >> shift) - half_value(before[i / 2] >> shift),
                         MOST_FP16_STEPS);
    }
}

static void every_step_changes_every_tile(void **state) {
    (void)state;
    uint32_t all[WARP];
    uint32_t some[WARP];
    matrix_digests(4, 65536, all);
    matrix_digests(4, 65535, some);
    for (size_t item = 0; item < WARP; item++) {
        assert_int_not_equal(all[item], some[item]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halves_round_to_nearest_even),
        cmocka_unit_test(every_step_changes_every_result),
        cmocka_unit_test(halves_count_exactly_to_the_last_step),
        cmocka_unit_test(every_step_changes_every_tile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
