#include <inttypes.h>
#include <string.h>

#include "expression/expression.h"
#include "unit.h"

static const string_list NAMES = {(char *[]){"N", "TX", "big", "local_x"}, 4};
static const int64_t VALUES[] = {1000, -3, INT64_MAX, ABSENT};

static evaluation evaluate(const char *source, int64_t *answer) {
    expression e = {0};
    text problem = {0};
    if (!expression_compile(&e, source, &NAMES, &problem)) {
        fail_msg("%s", text_string(&problem));
    }
    const evaluation how = expression_evaluate(&e, VALUES, answer);
    expression_free(&e);
    return how;
}

static void assert_refused(const char *source, const char *message) {
    expression e = {0};
    text problem = {0};
    assert_false(expression_compile(&e, source, &NAMES, &problem));
    if (!strstr(text_string(&problem), message)) {
        fail_msg("%s", text_string(&problem));
    }
    text_free(&problem);
}

// The oracle works on trees, in integers so wide that it needs no care about overflow.
typedef struct {
    __int128 value;
    evaluation how;
} wide;

static const struct {
    const char *spelling;
    int precedence;
} BINARY[] = {{"*", 10}, {"/", 10}, {"%", 10}, {"+", 9}, {"-", 9},  {"<<", 8},
              {">>", 8}, {"<", 7},  {"<=", 7}, {">", 7}, {">=", 7}, {"==", 6},
              {"!=", 6}, {"&", 5},  {"^", 4},  {"|", 3}, {"&&", 2}, {"||", 1}};

static wide checked(__int128 value) {
    return (wide){value, value < INT64_MIN || value > INT64_MAX ? OVERFLOWS : EVALUATED};
}

static wide apply(size_t which, wide left, wide right) {
    const char *const spelling = BINARY[which].spelling;
    const __int128 a = left.value;
    const __int128 b = right.value;
    if (left.how != EVALUATED) {
        return left;
    }
    if (strcmp(spelling, a ? "||" : "&&") == 0) {
        return checked(a != 0);
    }
    if (right.how != EVALUATED) {
        return right;
    }
    if (b == 0 && strchr("/%", *spelling)) {
        return (wide){0, DIVIDES_BY_ZERO};
    }
    if (BINARY[which].precedence == 8 && (b < 0 || b > 63)) {
        return (wide){0, OVERFLOWS};
    }
    const __int128 divisor = b ? b : 1;
    const __int128 power = (__int128)1 << (b & 63);
    const __int128 all[] = {
        a * b,  a / divisor, a % divisor, a + b, a - b, a * power, a >> (b & 63), a<b, a <= b, a> b,
        a >= b, a == b,      a != b,      a & b, a ^ b, a | b,     a && b,        a || b};
    return checked(all[which]);
}

static wide write_leaf(text *out) {
    if (draw(3) == 0) {
        const size_t name = draw(draw(8) ? 2 : NAMES.count);
        text_add(out, NAMES.items[name]);
        return (wide){VALUES[name], VALUES[name] == ABSENT ? LACKS_VALUE : EVALUATED};
    }
    const uint64_t number = draw(draw(10) ? 9 : INT64_MAX);
    text_printf(out, draw(2) ? "%" PRIu64 : "0x%" PRIx64 " ", number);
    return checked(number);
}

// Writes a random tree with only the parentheses that it needs to bind at `least_precedence`.
// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it
static wide write_tree(text *out, int depth, int least_precedence) {
    const size_t which = draw(COUNT_OF(BINARY) + 6);
    if (depth == 0) {
        return write_leaf(out);
    }
    if (which > COUNT_OF(BINARY)) {
        const char sign = "-+!~"[draw(4)];
        text_printf(out, " %c", sign);
        const wide a = write_tree(out, depth - 1, 11);
        const __int128 v = a.value;
        return a.how ? a : checked(sign == '-' ? -v : sign == '!' ? !v : sign == '~' ? ~v : v);
    }
    const int precedence = which < COUNT_OF(BINARY) ? BINARY[which].precedence : 0;
    text_add(out, precedence < least_precedence ? "(" : "");
    wide answer = write_tree(out, (int)draw((uint64_t)depth), MAX(precedence, 1));
    text_add(out, precedence ? BINARY[which].spelling : "?");
    const wide second = write_tree(out, depth - 1, precedence ? precedence + 1 : 0);
    if (precedence) {
        answer = apply(which, answer, second);
    } else {
        text_add(out, " : ");
        const wide third = write_tree(out, depth - 1, 0);
        answer = answer.how ? answer : answer.value ? second : third;
    }
    text_add(out, precedence < least_precedence ? ")" : "");
    return answer;
}

static void random_trees_agree_with_the_oracle(void **state) {
    (void)state;
    size_t seen[LACKS_VALUE + 1] = {0};
    text source = {0};
    for (int i = 0; i < 30000; i++) {
        text_clear(&source);
        const wide expected = write_tree(&source, 1 + (int)draw(6), 0);
        int64_t found = 0;
        const evaluation how = evaluate(source.bytes, &found);
        if (how != expected.how || (how == EVALUATED && found != expected.value)) {
            fail_msg("%s gives %" PRId64 " (%d)", source.bytes, found, how);
        }
        seen[how]++;
    }
    for (size_t i = 0; i < COUNT_OF(seen); i++) {
        assert_true(seen[i] > 100);
    }
    text_free(&source);
}

static void functions_and_numbers_have_their_values(void **state) {
    (void)state;
    static const struct {
        const char *source;
        int64_t value;
    } CASES[] = {
        {"ceil_div(N, 64)", 16}, {"ceil_div(N, 8)", 125},   {"ceil_div(-7, 2)", -3},
        {"ceil_div(-7, -2)", 4}, {"ceil_div(7, -2)", -3},   {"ceil_div(big, big)", 1},
        {"min(N, 7, TX)", -3},   {"max (TX, min(N,5))", 5}, {"4K + 010 + 1u", 4105},
        {"(-big - 1) % -1", 0},  {"{N} / {2}", 500},        {"-1 << 63", INT64_MIN},
    };
    int64_t found = 0;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_int_equal(evaluate(CASES[i].source, &found), EVALUATED);
        assert_int_equal(found, CASES[i].value);
    }
    assert_int_equal(evaluate("(-big - 1) / -1", &found), OVERFLOWS);
    assert_int_equal(evaluate("ceil_div(N, 0)", &found), DIVIDES_BY_ZERO);
}

static void a_mistake_is_pointed_at(void **state) {
    (void)state;
    assert_refused("N * (TX +", "expected a number, a name or '(' at character 10:\n"
                                "    N * (TX +\n"
                                "             ^");
    assert_refused("N / TY", "unknown name 'TY' (known: N, TX, big, local_x) at character 5");
    assert_refused("N = 3", "such as == or &&, at character 3");
    assert_refused("N > 1 and TX", "at character 7");
    assert_refused("(N", "expected an operator or ')' at character 3");
    assert_refused("N ? 1", "':' at character 6");
    assert_refused("log(N)", "unknown function 'log'");
    assert_refused("ceil_div(1, 2, 3)", "')' at character 14");
    assert_refused("2 * 1.5", "'1.5' is no whole number of 64 bits at character 5");
    assert_refused("9223372036854775808", "does not fit 64 bits");
    assert_refused("", "at character 1");
}

// Each level keeps as many values waiting as any can.
static void nesting_has_a_limit_and_length_has_none(void **state) {
    (void)state;
    text source = {0};
    int64_t found = 0;
    for (int levels = MOST_EXPRESSION_DEPTH; levels <= MOST_EXPRESSION_DEPTH + 1; levels++) {
        text_clear(&source);
        for (int i = 0; i < levels; i++) {
            text_add(&source, "1|1^1&1==1<1<<1+1*min(1,");
        }
        text_add(&source, "1");
        memset(text_extend(&source, (size_t)levels), ')', (size_t)levels);
        if (levels > MOST_EXPRESSION_DEPTH) {
            assert_refused(source.bytes, "nested past the limit of 64 levels at character 1559");
        } else {
            assert_int_equal(evaluate(source.bytes, &found), EVALUATED);
        }
    }
    text_clear(&source);
    for (int i = 0; i < 100000; i++) {
        text_add(&source, i > 0 ? "+N" : "N");
    }
    assert_int_equal(evaluate(source.bytes, &found), EVALUATED);
    assert_int_equal(found, 100000000);
    text_free(&source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_trees_agree_with_the_oracle),
        cmocka_unit_test(functions_and_numbers_have_their_values),
        cmocka_unit_test(a_mistake_is_pointed_at),
        cmocka_unit_test(nesting_has_a_limit_and_length_has_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
