// Which rows compete with each other, and which of two is ahead.
#pragma once

#include "record/figure.h"

// For qsort: the better figure first. Rows that left part of their output unwritten come last,
// rates come before times, and a tie goes to the shorter run.
int order_figures(const result *a, const result *b);

// Whether params lists, as `problem`, the names whose values say what a user's kernel computes. All
// kernels and sizes that compute it are then rivals.
bool names_its_problem(const result *row);

// Equal for rows of one source and problem. Where none is named, each kernel and global size is
// one. 0 for rows that have no source.
uint64_t problem_hash(const result *row);

// Adds the problem's macros, each after a space: " N=1024 M=64".
void problem_add(text *out, const result *row);

// Joins params to `out` for people, who need not be told which of them state the problem.
void params_join_shown(text *out, const char *separator, const result *row);

// Whether it is of the kernel that gives its problem's right answer.
bool is_reference(const result *row);
bool is_host_row(const result *row);
bool is_cache_sized(const result *row);
