// The host's side of clsweep-compute, which most machines have no device to check against.
#include <math.h>

#include "compute/chains.h"
#include "compute/half.h"
#include "compute/matrix.h"
#include "opencl/hopper.h"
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

static const device_info HOPPER = {.compute_capability = 90, .driver = "NVIDIA CUDA 580.178.04"};

static void every_step_changes_every_tile(void **state) {
    (void)state;
    const device_info devices[] = {HOPPER, {.name = "gfx942"}};
    const int64_t fewer[] = {MOST_STEPS - 1, MOST_STEPS - ROUND_STEPS, MOST_STEPS / 2};
    for (size_t i = 0; i < COUNT_OF(devices) * FORMAT_COUNT; i++) {
        const matrix_instruction *const with =
            matrix_instruction_of(&devices[i / FORMAT_COUNT], (matrix_format)(i % FORMAT_COUNT));
        uint32_t all[WARP];
        uint32_t some[WARP];
        matrix_digests(with, MOST_TILES, MOST_STEPS, all);
        for (size_t j = 0; j < COUNT_OF(fewer); j++) {
            matrix_digests(with, MOST_TILES, fewer[j], some);
            for (size_t item = 0; item < WARP; item++) {
                assert_int_not_equal(all[item], some[item]);
            }
        }
    }
}

// Counted in its smallest product, a sum must fit the bits that the matrix unit adds with. Within a
// step it may pass its final value by all of that step's products, each below 4.
static void a_round_of_sums_is_exact(void **state) {
    (void)state;
    for (matrix_format format = 0; format < FORMAT_COUNT; format++) {
        const matrix_instruction *const with = matrix_instruction_of(&HOPPER, format);
        const double unit = format == BYTES ? 1 : format == FP8S ? 0x1p-2 : 0x1p-12;
        const double most = format == BYTES ? 0x1p31 : format == FP8S ? 0x1p13 : 0x1p24;
        for (unsigned i = 0; i < WARP * MOST_TILES * 4; i++) {
            const double gain = matrix_gain(with, i % WARP, i / WARP / 4, i / WARP % 4);
            assert_true(fmod(gain, unit) == 0);
            assert_true((fabs(gain) * ROUND_STEPS + 4 * (double)with->depth) / unit < most);
        }
    }
}

static void each_device_gets_only_instructions_that_it_has(void **state) {
    (void)state;
    static const struct {
        device_info device;
        const char *formats; // a mark for each matrix_format
        bool has_amd_dot_product;
    } CASES[] = {
        {{.compute_capability = 75, .driver = "NVIDIA CUDA 580.1"}, "....."},
        {{.compute_capability = 86, .driver = "NVIDIA CUDA 580.1"}, "xxxx."},
        {{.compute_capability = 89, .driver = "NVIDIA CUDA 535.183"}, "xxxx."},
        {{.compute_capability = 89, .driver = "NVIDIA CUDA 550.54"}, "xxxxx"},
        {{.name = "gfx900"}, "....."},
        {{.name = "gfx906:sramecc+:xnack-"}, ".....", true},
        {{.name = "gfx90a:sramecc+:xnack-"}, "xx.x.", true},
        {{.name = "gfx90c"}, "....."},
        {{.name = "gfx942"}, "xxxxx", true},
        {{.name = "gfx1010"}, "....."},
        {{.name = "gfx1103"}, "xx.x.", true},
        {{.name = "gfx1201"}, "xx.xx", true},
        {{.name = "AMD Radeon RX 7900 XTX (radeonsi, navi31, gfx1100)"}, "....."},
        {{.matrix_sub_group = 16}, "xx.x."},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char found[FORMAT_COUNT + 1] = "";
        for (matrix_format format = 0; format < FORMAT_COUNT; format++) {
            found[format] = matrix_instruction_of(&CASES[i].device, format) ? 'x' : '.';
        }
        assert_string_equal(found, CASES[i].formats);
        assert_int_equal(amd_dot_product(&CASES[i].device) != NULL, CASES[i].has_amd_dot_product);
    }
}

static void ptx_for_hopper_has_its_target_and_instructions(void **state) {
    (void)state;
    text ptx = {0};
    assert_false(add_ptx_for_hopper(&ptx, ".target sm_89\n" HOPPER_ONLY "a;\n"));
    assert_true(add_ptx_for_hopper(&ptx, "// by\n.target sm_90, mode\n" HOPPER_ONLY
                                         "a;\n// b;\n" HOPPER_ONLY "c;"));
    assert_string_equal(text_string(&ptx), "// by\n.target sm_90a, mode\na;\n// b;\nc;");
    text_free(&ptx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halves_round_to_nearest_even),
        cmocka_unit_test(every_step_changes_every_result),
        cmocka_unit_test(halves_count_exactly_to_the_last_step),
        cmocka_unit_test(every_step_changes_every_tile),
        cmocka_unit_test(a_round_of_sums_is_exact),
        cmocka_unit_test(each_device_gets_only_instructions_that_it_has),
        cmocka_unit_test(ptx_for_hopper_has_its_target_and_instructions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
