// The axes of a user's kernel, which are shapes and macro values rather than plain numbers.
#pragma once

#include "device/device.h"

enum { MOST_SHAPES = 65536, MOST_MACROS = 16 };

typedef struct {
    int dimensions; // 0 for the driver's choice
    int64_t size[3];
} extent;

typedef struct {
    extent *items;
    size_t count;
    bool all; // also every shape of powers of two that fits
} extent_list;

typedef struct {
    char *name;
    string_list values;
} macro;

// Starts as {0}.
typedef struct {
    extent_list globals, locals;
    macro macros[MOST_MACROS];
    size_t macro_count;
} kernel_axes;

// Each adds a LIST such as "16x16,32x4..16". On refusal, `problem` says what the option takes.
bool axes_add_globals(kernel_axes *axes, const char *list, text *problem);
bool axes_add_locals(kernel_axes *axes, const char *list, text *problem);
// NAME=LIST, or NAME for 1.
bool axes_add_macro(kernel_axes *axes, const char *definition, text *problem);

typedef struct {
    extent global, local;
    const char *values[MOST_MACROS];
} kernel_case;

int64_t cases_count(const kernel_axes *axes, const device_info *device);
// Macros change slowest, so that one build serves every shape.
kernel_case case_at(const kernel_axes *axes, const device_info *device, int64_t index);

int64_t extent_total(const extent *e);       // 0 for the driver's choice
void extent_add(text *out, const extent *e); // "16x16" or "auto"
