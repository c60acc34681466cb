// Integer expressions as C has them, with min, max and ceil_div, in 64 bits. One is compiled once
// and can then be evaluated millions of times with no allocation.
#pragma once

#include "base/text.h"

// Of parentheses, calls, signs and ?: inside each other.
enum { MOST_EXPRESSION_DEPTH = 64 };

typedef struct instruction instruction;

// Starts as {0}. The owner calls expression_free.
typedef struct {
    instruction *code;
    size_t count;
} expression;

// Compiles all of `source`. A name stands for the value at its position in `names`. On refusal,
// `problem` says why, and shows the place on two more lines.
bool expression_compile(expression *out, const char *source, const string_list *names,
                        text *problem);

// The same for the expression between the { at `source[*at]` and its }. Moves `at` past that.
bool expression_compile_braces(expression *out, const char *source, size_t *at,
                               const string_list *names, text *problem);

void expression_free(expression *self);

bool expression_uses(const expression *self, size_t name);

// Whether it is one name and nothing else.
bool expression_is_name(const expression *self, size_t *name);

typedef enum {
    EVALUATED,
    DIVIDES_BY_ZERO,
    OVERFLOWS, // also a shift by less than 0 or more than 63
    LACKS_VALUE,
} evaluation;

// `values` has one for each name; using one that is ABSENT gives LACKS_VALUE. As in C, the side of
// &&, || or ?: that is not needed is not evaluated.
evaluation expression_evaluate(const expression *self, const int64_t *values, int64_t *answer);
