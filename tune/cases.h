// One point of a user's kernel, with every macro and size at its value.
#pragma once

#include "tune/program.h"

// Borrows from the program.
typedef struct {
    bool is_reference;
    const source_file *source;
    const char *kernel;
    const char *values[MOST_NAMES];   // NULL for the local size's names
    int64_t numbers[MOST_NAMES];      // for expressions
    size_t global_index, local_index; // in the program's lists

    extent asked, global; // before and after --round-up
    extent local, offset;
    extent work_items; // what a COUNT of `global` follows

    // The first option whose expression has no value, if any. The sizes then mean nothing.
    const char *faulty_option;
    evaluation fault;
} kernel_case;

kernel_case case_of(const user_program *program, const point *p);

// The point that --reference or --against holds `judged` against.
kernel_case case_standard(const user_program *program, const kernel_case *judged);

// False for what --require rules out, for a shape of `all` that does not fit, and for all but one
// point of the reference in each problem.
bool case_is_wanted(const user_program *program, const point *p, const device_info *device);

// The value of an option's expression, or 0 after noting the fault.
int64_t case_evaluate(kernel_case *c, const char *option_name, const typed_formula *f);

// Evaluates and parses one --arg, which the caller frees in any case. On failure, `problem` says
// why.
bool case_argument(const user_program *program, const kernel_case *c, size_t index, argument *out,
                   text *problem);

// Completes "--option ...".
const char *fault_words(evaluation fault);

// Equal for the cases of one problem, and never 0.
uint64_t case_problem(const user_program *program, const kernel_case *c);
