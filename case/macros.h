// The names of -D, --problem and --let, which expressions know.
#pragma once

#include "expression/expression.h"

enum { MOST_MACROS = 96, MOST_MACRO_VALUES = 65536 };

// An expression's values are those of the macros, and then these.
enum { LOCAL_NAMES = 3, MOST_NAMES = MOST_MACROS + LOCAL_NAMES };

typedef enum { MACRO_DEFINE, MACRO_PROBLEM, MACRO_LET } macro_kind;
extern const char *const MACRO_OPTIONS[]; // by kind

typedef struct {
    char *name;
    char *label; // in `params`: see add_param_of_macro
    macro_kind kind;
    string_list values;
    int64_t *numbers;    // what each value comes to, or ABSENT for one such as `float`
    bool states_problem; // it says what is computed, and not how
    char *against;       // its value in the point of --against, or NULL

    // Of one that follows others. Its only value is the expression in braces.
    expression formula;
    bool follows_local, follows_tuning;
} macro;

// Starts as {0}. The owner calls macros_free.
typedef struct {
    macro items[MOST_MACROS];
    size_t count;
    string_list names;             // from macros_complete
    size_t followers[MOST_MACROS]; // each after those that it uses
    size_t follower_count;
} macro_set;

// NAME=LIST, NAME={EXPR}, or NAME for 1. On refusal, `problem` says what the option takes.
bool macros_add(macro_set *macros, const char *definition, macro_kind kind, text *problem);

// Puts those that state the problem first, makes `names`, and compiles the expressions. Returns the
// macro that it refuses, if any, and `problem` says why.
const macro *macros_complete(macro_set *macros, text *problem);

// Finds what the followers follow, once no more macros will be found to state the problem.
void macros_trace_followers(macro_set *macros);

void macros_free(macro_set *macros);

static inline bool macro_follows(const macro *m) {
    return m->formula.count > 0;
}

// What a value comes to as a constant expression, or ABSENT.
int64_t macro_number(const char *value);

// Whether every macro that `e` uses has only whole numbers. If not, `problem` says so.
bool macros_are_numbers(const macro_set *macros, const expression *e, text *problem);

// Whether `e` uses local_x, local_y or local_z; and whether it uses those or a macro of -D.
bool macros_follows_local(const macro_set *macros, const expression *e);
bool macros_follows_tuning(const macro_set *macros, const expression *e);

// Works out the followers among `numbers`. One that has no value becomes ABSENT, and the first
// reason for that is returned.
evaluation macros_evaluate_followers(const macro_set *macros, int64_t *numbers);
