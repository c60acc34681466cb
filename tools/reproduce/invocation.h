// A row's `command`, taken apart. The row may be a stranger's, so only one of clsweep's benchmarks
// is accepted, with only the options that say which point to run.
#pragma once

#include "record/result.h"

// Starts as {0}. The owner calls invocation_free.
typedef struct {
    text program;              // its path
    string_list names, values; // in pairs. An operand's name is "", and so is a flag's value.
    bool runs_users_code;      // whose sizes belong together in ways that only its author knows
} invocation;

// On refusal, `problem` says why.
bool invocation_parse(invocation *out, const result *row, text *problem);
invocation invocation_copy(const invocation *self);
void invocation_free(invocation *self);

// The position of the option, or the count of all.
size_t invocation_find(const invocation *self, const char *name);
// The option's value if that is a number, else ABSENT.
int64_t invocation_number(const invocation *self, size_t at);
void invocation_set(invocation *self, size_t at, int64_t number);
void invocation_drop(invocation *self, const char *name);

// Adds it as a user would type it.
void invocation_add(text *out, const invocation *self);

// Runs it with `more` arguments, which end with NULL. The rest is as in os_filter.
int invocation_run(const invocation *self, const char *const *more, const text *input, text *output,
                   text *errors, int64_t patience_ns);

// Adds the path of clsweep-NAME, which is beside this program.
void add_sibling(text *out, const char *name);
