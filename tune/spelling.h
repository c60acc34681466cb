// A case in words: for `params`, for `command`, for the compiler, and for --against.
#pragma once

#include "tune/cases.h"

// `params` ends with `source`, a hash of all that defines the work and its verdict, other than the
// axes. That includes the contents of the case's files.
void case_add_params(const user_program *program, const kernel_case *c, text *out);

// Each argument starts with a space.
void case_add_arguments(const user_program *program, const kernel_case *c, text *out);
void add_option(text *out, const char *name, const char *value);

// `with_folder` lets the compiler find the headers beside the source.
void case_add_build_options(const user_program *program, const kernel_case *c, bool with_folder,
                            text *out);

// What a tuning chose, as options: the kernel if several race, the -D values and the shapes.
void case_add_choices(const user_program *program, const kernel_case *c, text *out);

// What tells it from the other cases of its problem, as --against takes it.
void case_describe(const user_program *program, const kernel_case *c, text *out);

// As benchmark.update_params. In schema 1, `source` left out the files, the tolerance and
// --bytes-moved. The row's command still tells the last two.
bool update_old_params(const user_program *program, const result *old_row, text *params);
