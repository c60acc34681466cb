#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static void only_sound_utf8_passes(void **state) {
    (void)state;
    static const char *const BROKEN[] = {"\x80",
                                         "\xc3",
                                         "\xc0\xaf",
                                         "\xe0\x80\xaf",
                                         "\xed\xa0\x80",
                                         "\xf4\x90\x80\x80",
                                         "\xf8\x88\x80\x80",
                                         "a\xff"};
    for (size_t i = 0; i < COUNT_OF(BROKEN); i++) {
        assert_false(is_utf8(BROKEN[i]));
    }
    assert_true(is_utf8("a\u00fc\u4e16\U0010ffff"));
    assert_int_equal(display_width("a\u00fc\u4e16e\u0301"), 5);
    text clean = {0};
    text_add_clean(&clean, "\u00fc\t\x1b\xc2\x9b\xfc");
    assert_string_equal(clean.bytes, "\u00fc\t\\x1b\\xc2\\x9b\\xfc");
    text_free(&clean);
}

static void names_sort_as_people_count(void **state) {
    (void)state;
    static const char *const SORTED[] = {"",       "1.05",   "1.1",    "1.9",     "1.10",
                                         "1.10a",  "node",   "node01", "node02",  "node9",
                                         "node9b", "node10", "node19", "node100", "nodes"};
    for (size_t i = 0; i < COUNT_OF(SORTED); i++) {
        for (size_t j = 0; j < COUNT_OF(SORTED); j++) {
            const int order = compare_naturally(SORTED[i], SORTED[j]);
            assert_int_equal((order > 0) - (order < 0), (i > j) - (i < j));
        }
    }
}

static void parts_and_fields_are_found(void **state) {
    (void)state;
    assert_string_equal(find_in_any_case("NVIDIA H100", "h1"), "H100");
    assert_null(find_in_any_case("H1", "h10"));
    char list[] = "a::b";
    char *rest = list;
    assert_string_equal(cut_field(&rest, ":"), "a");
    assert_string_equal(cut_field(&rest, ":"), "");
    assert_string_equal(cut_field(&rest, ":"), "b");
    assert_null(cut_field(&rest, ":"));
}

static void shell_words_hide_the_home_folder_and_come_back(void **state) {
    (void)state;
    static const char *const WORDS[][2] = {
        {"", "''"},
        {"it's", "'it'\\''s'"},
        {"-I/root/a b", "-I\"$HOME\"'/a b'"},
        {"src/root/k.cl", "src/root/k.cl"},
        {"/roots", "/roots"},
        {"k\xe9\x1b\u00fc", "k\"$(printf '\\351')\"\"$(printf '\\033')\"'\u00fc'"},
    };
    setenv("HOME", "/root/", 1);
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        text spelled = {0};
        string_list words = {0};
        text_add_shell_word(&spelled, WORDS[i][0]);
        assert_string_equal(spelled.bytes, WORDS[i][1]);
        assert_true(shell_words_split(&words, spelled.bytes));
        assert_string_equal(words.items[0], WORDS[i][0]);
        text_add(&spelled, "\"$(printf '\\n')\"");
        assert_false(shell_words_split(&words, spelled.bytes));
        string_list_free(&words);
        text_free(&spelled);
    }
}

int main(void) {
    program_start("text_test");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_sound_utf8_passes),
        cmocka_unit_test(shell_words_hide_the_home_folder_and_come_back),
        cmocka_unit_test(names_sort_as_people_count), cmocka_unit_test(parts_and_fields_are_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
