// The macros of -D and --problem, which are also the names that expressions know.
#pragma once

#include "expression/expression.h"

enum { MOST_MACROS = 96, MOST_MACRO_VALUES = 65536 };

// An expression's values are those of the macros, and then these.
enum { LOCAL_NAMES = 3, MOST_NAMES = MOST_MACROS + LOCAL_NAMES };

typedef struct {
    char *name;
    string_list values;
    int64_t *numbers; // what each value comes to, or ABSENT for one such as `float`
    bool given_as_problem;
    bool states_problem; // it says what is computed, and not how
} macro;

// Starts as {0}, and lasts as long as the process.
typedef struct {
    macro items[MOST_MACROS];
    size_t count;
    string_list names; // from macros_complete
} macro_set;

// NAME=LIST, or NAME for 1. On refusal, `problem` says what the option takes.
bool macros_add(macro_set *macros, const char *definition, bool as_problem, text *problem);

// Puts those of --problem first, and makes `names`.
void macros_complete(macro_set *macros);

// What a value comes to as a constant expression, or ABSENT.
int64_t macro_number(const char *value);

// Whether every macro that `e` uses has only whole numbers. If not, `problem` says so.
bool macros_are_numbers(const macro_set *macros, const expression *e, text *problem);

// Whether `e` uses local_x, local_y or local_z; and whether it uses those or a macro of -D.
bool macros_follows_local(const macro_set *macros, const expression *e);
bool macros_follows_tuning(const macro_set *macros, const expression *e);
