// An --arg as it was typed, with {EXPR} wherever a number, a type or a file's name follows macros.
#pragma once

#include "case/argument.h"

typedef struct {
    size_t start, end; // in `typed`, with the braces
    expression formula;
} gap;

// The owner calls form_free.
typedef struct {
    const char *typed; // borrowed
    gap *gaps;
    size_t gap_count;
} argument_form;

// A macro whose values give the argument different scalar types is marked as stating the problem.
// On refusal, `problem` says why.
bool form_compile(argument_form *out, const char *typed, macro_set *macros, file_store *files,
                  text *problem);
void form_free(argument_form *self);

// Refuses a form that is malformed whatever its numbers are, or whose files cannot be used.
bool form_check(const argument_form *self, const macro_set *macros, file_store *files,
                text *problem);

// The same for one that is OFFSET[:SIZE], the part of a buffer that a sub-buffer has.
bool form_check_window(const argument_form *self, const macro_set *macros, text *problem);
// Reads that, once it is filled. `bytes` is ABSENT for the rest of the buffer.
bool window_parse(const char *typed, int64_t *offset, int64_t *bytes);

// As argument_needs_reference.
bool form_needs_reference(const argument_form *self, const macro_set *macros, file_store *files);

// Adds the form with its gaps filled. A macro that is no number stands for its text in `values`.
evaluation form_fill(const argument_form *self, const int64_t *numbers, const char *const *values,
                     text *out);

bool form_uses(const argument_form *self, size_t name);
bool form_follows_tuning(const argument_form *self, const macro_set *macros);
