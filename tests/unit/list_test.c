#include "unit.h"

#include <inttypes.h>

#include "sweep/sweep.h"

static const device_info DEVICE = {.memory_bytes = 8 * GIB, .max_local = 64};

static bool parse_axis(axis_id id, const char *typed, number_list *list) {
    const list_rules rules = axis_rules(&AXES[id], &DEVICE, 256 * MIB);
    return list_parse(list, typed, &rules);
}

static void sizes_have_their_exact_values(void **state) {
    (void)state;
    static const struct {
        const char *typed;
        int64_t value;
    } CASES[] = {{"1", 1},
                 {"010", 10},
                 {"4k", 4096},
                 {"4KiB", 4096},
                 {"4kib", 4096},
                 {"4KB", 4000},
                 {"64M", 67108864},
                 {"3mb", 3000000},
                 {"1.5G", 1610612736},
                 {"1.001GB", 1001000000},
                 {"9G", 9663676416},
                 {"2T", 2199023255552},
                 {"12B", 12},
                 {"0x10", 16},
                 {"-1", -1},
                 {"9223372036854775807", INT64_MAX}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        int64_t value = 0;
        assert_true(number_parse(CASES[i].typed, &value));
        assert_int_equal(value, CASES[i].value);
    }
}

static void other_spellings_are_refused(void **state) {
    (void)state;
    static const char *const CASES[] = {"",
                                        " ",
                                        ",",
                                        "0",
                                        "-5",
                                        "12abc",
                                        "1.5",
                                        "1.1K",
                                        "K",
                                        "1KK",
                                        "1Ki",
                                        "1e3",
                                        "+4",
                                        ".5K",
                                        "5.K",
                                        "0x",
                                        "0x-1",
                                        "9223372036854775808",
                                        "9000000000G",
                                        "8..4",
                                        "1..",
                                        "..8",
                                        "1..8+0",
                                        "1..8*1",
                                        "1..8+-1",
                                        "1..8+",
                                        "1..2..4",
                                        "0%",
                                        "auto",
                                        "all",
                                        "4K,x"};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        number_list list = {0};
        if (parse_axis(AXIS_SIZE, CASES[i], &list)) {
            fail_msg("'%s' was accepted", CASES[i]);
        }
        list_free(&list);
    }
}

static void lists_expand_in_order(void **state) {
    (void)state;
    static const struct {
        axis_id id;
        const char *typed, *values;
    } CASES[] = {
        {AXIS_LOCAL, "16, 64\n256", "16 64 256"},
        {AXIS_LOCAL, "3..30", "3 6 12 24"},
        {AXIS_LOCAL, "32..130+32", "32 64 96 128"},
        {AXIS_LOCAL, "AUTO,all", "auto 1 2 4 8 16 32 64"},
        {AXIS_SIZE, "4M..large*4", "4M 16M 64M 256M"},
        {AXIS_SIZE, "25%,1000", "2G 1000"},
        {AXIS_OFFSET, "0..4", "0 1 2 4"},
        {AXIS_VALUE, "-1..1+1,0xffffffff", "-1 0 1 4294967295"},
        {AXIS_DATA, "Random,all", "random constant random"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        number_list list = {0};
        text values = {0};
        assert_true(parse_axis(CASES[i].id, CASES[i].typed, &list));
        for (int64_t at = 0; at < list_count(&list); at++) {
            text_join(&values, " ", axis_spell(&AXES[CASES[i].id], list_at(&list, at)).s);
        }
        assert_string_equal(text_string(&values), CASES[i].values);
        text_free(&values);
        list_free(&list);
    }
}

static void any_size_reads_back_from_its_spelling(void **state) {
    (void)state;
    for (int round = 0; round < 100000; round++) {
        const int64_t size = (int64_t)((draw(1 << 20) + 1) << draw(40));
        int64_t read_back = 0;
        assert_true(number_parse(axis_spell(&AXES[AXIS_SIZE], size).s, &read_back));
        assert_int_equal(read_back, size);
    }
}

static void any_list_equals_its_items_written_out(void **state) {
    (void)state;
    for (int round = 0; round < 5000; round++) {
        int64_t expected[1024];
        size_t count = 0;
        text typed = {0};
        for (uint64_t items = draw(6) + 1; items > 0; items--) {
            const int64_t first = (int64_t)draw(100) + 1;
            const int64_t last = first + (int64_t)draw(100);
            const int64_t step = (int64_t)draw(9) + 2;
            const bool multiplies = draw(2);
            text_printf(&typed, "%" PRId64 "..%" PRId64 "%c%" PRId64 "%c", first, last,
                        multiplies ? '*' : '+', step, ", \t\n"[draw(4)]);
            for (int64_t v = first; v <= last; v = multiplies ? v * step : v + step) {
                expected[count++] = v;
            }
        }
        number_list list = {0};
        assert_true(parse_axis(AXIS_GLOBAL, text_string(&typed), &list));
        assert_int_equal(list_count(&list), count);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(list_at(&list, (int64_t)i), expected[i]);
        }
        list_free(&list);
        text_free(&typed);
    }
}

static void whatever_is_accepted_is_within_the_axis(void **state) {
    (void)state;
    static const char *const PIECES[] = {"0",  "1",  "7",   "99999999999", "9223372036854775807",
                                         "..", "..", "+",   "*",           "-",
                                         ".",  ",",  "K",   "GB",          "T",
                                         "%",  "0x", "all", "large"};
    int accepted = 0;
    for (int round = 0; round < 200000; round++) {
        text typed = {0};
        for (uint64_t pieces = draw(6) + 1; pieces > 0; pieces--) {
            text_add(&typed, PIECES[draw(COUNT_OF(PIECES))]);
        }
        const axis_id id = (axis_id)draw(AXIS_OWN);
        number_list list = {0};
        if (parse_axis(id, text_string(&typed), &list) && !AXES[id].words) {
            const int64_t value = list_at(&list, (int64_t)draw((uint64_t)list_count(&list)));
            assert_true(value >= AXES[id].least && value <= AXES[id].most);
            accepted++;
        }
        list_free(&list);
        text_free(&typed);
    }
    assert_true(accepted > 5000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_have_their_exact_values),
        cmocka_unit_test(other_spellings_are_refused),
        cmocka_unit_test(lists_expand_in_order),
        cmocka_unit_test(any_size_reads_back_from_its_spelling),
        cmocka_unit_test(any_list_equals_its_items_written_out),
        cmocka_unit_test(whatever_is_accepted_is_within_the_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
