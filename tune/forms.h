// An --arg as it was typed, with {EXPR} wherever a number, a type or a file's name follows macros.
#pragma once

#include "tune/arguments.h"

typedef struct {
    size_t start, end; // in `typed`, with the braces
    expression formula;
} gap;

// Lasts as long as the process.
typedef struct {
    const char *typed; // borrowed
    gap *gaps;
    size_t gap_count;
} argument_form;

// A macro whose values give the argument different scalar types is marked as stating the problem.
// On refusal, `problem` says why.
bool form_compile(argument_form *out, const char *typed, macro_set *macros, text *problem);

// Refuses a form that is malformed whatever its numbers are, or whose files cannot be used.
bool form_check(const argument_form *self, const macro_set *macros, text *problem);

// Adds the form with its gaps filled. A macro that is no number stands for its text in `values`.
evaluation form_fill(const argument_form *self, const int64_t *numbers, const char *const *values,
                     text *out);

bool form_uses(const argument_form *self, size_t name);
bool form_follows_tuning(const argument_form *self, const macro_set *macros);
