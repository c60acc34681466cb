#include "unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "patterns/pattern.h"

static void any_changed_byte_is_found(void **state) {
    (void)state;
    const pattern patterns[] = {pattern_random(3), pattern_floats(4),
                                pattern_repeating("abcdefgh", 8)};
    unsigned char *const memory = allocate(3 * MIB, 1);
    for (int round = 0; round < 300; round++) {
        const pattern *const data = &patterns[draw(COUNT_OF(patterns))];
        const int64_t position = 4 * (int64_t)draw(UINT64_C(1) << 34);
        const int64_t bytes = (int64_t)draw(round % 10 ? 40000 : 3 * MIB) + 1;
        const int64_t changed = draw(4) ? (int64_t)draw((uint64_t)bytes) : bytes - 1;
        pattern_write(data, position, bytes, memory);
        assert_int_equal(pattern_mismatch(data, position, bytes, memory), ABSENT);
        memory[bytes - 1] ^= changed == bytes - 1 ? 0 : 1;
        memory[changed] ^= (unsigned char)(1U << draw(8));
        assert_int_equal(pattern_mismatch(data, position, bytes, memory), changed);
    }
    free(memory);
}

static void a_repeating_pattern_is_its_bytes(void **state) {
    (void)state;
    const pattern data = pattern_repeating("abcdefgh", 8);
    char memory[12] = "";
    pattern_write(&data, 4, 11, memory);
    assert_string_equal(memory, "efghabcdefg");
}

static void random_data_does_not_repeat_at_4_gib(void **state) {
    (void)state;
    const pattern data = pattern_random(1);
    char memory[64];
    pattern_write(&data, 0, sizeof memory, memory);
    assert_in_range(pattern_mismatch(&data, 4 * GIB, sizeof memory, memory), 0, 3);
}

static void floats_are_exact_to_square(void **state) {
    (void)state;
    int negative = 0;
    for (uint64_t i = 0; i < 100000; i++) {
        const float x = random_float(1, i);
        assert_true(fabsf(x) >= 0x1p-32F && fabsf(x) < 0x1p32F);
        negative += x < 0;
    }
    assert_in_range(negative, 49000, 51000);
}

static void poison_is_no_byte_of_a_repeating_pattern(void **state) {
    (void)state;
    for (int round = 0; round < 1000; round++) {
        unsigned char cycle[PATTERN_CYCLE_BYTES];
        for (size_t i = 0; i < sizeof cycle; i++) {
            cycle[i] = (unsigned char)draw(256);
        }
        const pattern data = pattern_repeating(cycle, sizeof cycle);
        assert_null(memchr(cycle, pattern_foreign_byte(&data, MIB), sizeof cycle));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_changed_byte_is_found),
        cmocka_unit_test(a_repeating_pattern_is_its_bytes),
        cmocka_unit_test(random_data_does_not_repeat_at_4_gib),
        cmocka_unit_test(floats_are_exact_to_square),
        cmocka_unit_test(poison_is_no_byte_of_a_repeating_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
