// The axes that a user's kernel brings: each macro, the global shapes and the local shapes.
#pragma once

#include "sweep/axes.h"

enum { MOST_SHAPES = 65536, MOST_MACROS = 64 };

typedef struct {
    int dimensions; // 0 for the driver's choice
    int64_t size[3];
} extent;

// Starts as {0}. Shapes are kept as extent_add spells them.
typedef struct {
    string_list macro_names, macro_values[MOST_MACROS];
    string_list globals, locals;
    bool all_locals;     // also every shape of powers of two that fits
    size_t named_locals; // those after them stand for `all`
    axis table[MOST_MACROS + 3];
} kernel_axes;

// Each adds a LIST such as "16x16,32x4..16". On refusal, `problem` says what the option takes.
bool axes_add_globals(kernel_axes *axes, const char *list, text *problem);
bool axes_add_locals(kernel_axes *axes, const char *list, text *problem);
// NAME=LIST, or NAME for 1.
bool axes_add_macro(kernel_axes *axes, const char *definition, text *problem);

// Fills the table. Macros change slowest, so that one build serves every shape.
void axes_complete(kernel_axes *axes);

typedef struct {
    extent global, local;
    const char *values[MOST_MACROS];
} kernel_case;

kernel_case case_of(const kernel_axes *axes, const point *p);
// False for one of the shapes of `all` that does not fit.
bool case_is_wanted(const kernel_axes *axes, const point *p, const device_info *device);

extent extent_of(const char *spelling);
int64_t extent_total(const extent *e);       // 0 for the driver's choice
void extent_add(text *out, const extent *e); // "16x16" or "auto"
