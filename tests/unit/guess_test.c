// The type that a buffer of bytes is taken to hold.
#include "unit.h"

#include <math.h>

#include "case/guess.h"
#include "patterns/pattern.h"

enum { BYTES = 8192 };

// A wave around `middle`, with noise, as a row of a photograph has.
static void fill(uint8_t *data, const char *type_name, double middle, double swing) {
    element_type type;
    assert_true(element_type_parse(type_name, &type));
    const scalar_type *const s = type.scalar;
    for (int64_t i = 0; i < BYTES / s->bytes; i++) {
        const double noise = random_word(1, (uint64_t)i) / (double)UINT32_MAX - 0.5;
        const double value = middle + swing * (sin((double)i / 40) + noise / 8);
        scalar_store(s,
                     s->kind == KIND_REAL ? scalar_from_real(s, value) : (uint64_t)llround(value),
                     data + i * s->bytes);
    }
}

static void each_type_is_known_by_its_values(void **state) {
    (void)state;
    static const struct {
        const char *type;
        double middle, swing;
    } SIGNALS[] = {
        {"float", 0.5, 0.4},     {"float", 0, 1e6},      {"float", 0, 1e-6}, {"double", 0.5, 0.4},
        {"double", 0, 1e6},      {"uchar", 128, 100},    {"uchar", 64, 8},   {"uchar", 192, 8},
        {"ushort", 30000, 2000}, {"ushort", 16384, 900}, {"short", 0, 500},
    };
    uint8_t data[BYTES];
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        fill(data, SIGNALS[i].type, SIGNALS[i].middle, SIGNALS[i].swing);
        assert_string_equal(guess_type(NULL, data, BYTES)->name, SIGNALS[i].type);
    }
}

static void only_what_the_launch_wrote_counts(void **state) {
    (void)state;
    uint8_t before[BYTES];
    uint8_t after[BYTES];
    fill(before, "uchar", 128, 100);
    fill(after, "float", 3, 2);
    memcpy(after + BYTES / 16, before + BYTES / 16, BYTES - BYTES / 16);
    assert_string_equal(guess_type(before, after, BYTES)->name, "float");
    assert_string_equal(guess_type(NULL, after, BYTES)->name, "uchar");
}

static void a_type_divides_the_buffer(void **state) {
    (void)state;
    uint8_t data[BYTES] = {0};
    assert_string_equal(guess_type(NULL, data, BYTES)->name, "uchar");
    fill(data, "float", 3, 2);
    assert_string_equal(guess_type(NULL, data, BYTES - 1)->name, "uchar");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_is_known_by_its_values),
        cmocka_unit_test(only_what_the_launch_wrote_counts),
        cmocka_unit_test(a_type_divides_the_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
