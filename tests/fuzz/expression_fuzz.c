// libFuzzer target. Any text must either be refused with a mark under a place, or give code that
// runs on any values, and gives the same between braces.
#include <stdlib.h>
#include <string.h>

#include "expression/expression.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void check_in_braces(const expression *plain, const char *source, const string_list *names) {
    static const int64_t VALUES[][3] = {{0, 1, -1}, {INT64_MAX, 64, ABSENT}, {-INT64_MAX, 7, 63}};
    text braced = {0};
    text problem = {0};
    expression same = {0};
    size_t at = 0;
    text_printf(&braced, "{%s}", source);
    if (!expression_compile_braces(&same, braced.bytes, &at, names, &problem) ||
        at != braced.length) {
        abort();
    }
    for (size_t i = 0; i < COUNT_OF(VALUES); i++) {
        int64_t first = 0;
        int64_t second = 0;
        if (expression_evaluate(plain, VALUES[i], &first) !=
                expression_evaluate(&same, VALUES[i], &second) ||
            first != second) {
            abort();
        }
    }
    expression_free(&same);
    text_free(&braced);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const string_list names = {(char *[]){"N", "TX", "local_x"}, 3};
    text source = {0};
    text problem = {0};
    expression e = {0};
    text_add_bytes(&source, bytes, length);
    if (expression_compile(&e, text_string(&source), &names, &problem)) {
        check_in_braces(&e, text_string(&source), &names);
    } else if (!strstr(text_string(&problem), " at character ") ||
               problem.bytes[problem.length - 1] != '^') {
        abort();
    }
    expression_free(&e);
    text_free(&source);
    text_free(&problem);
    return 0;
}
