// The half of case_make that makes the launches, and how both halves refuse a setting.
#pragma once

#include "case/case.h"

typedef struct {
    kernel_case *made;
    bool quick;
    text why; // what the step at hand has to say
    text *problem;
} case_maker;

// Each clears `why` and is `valid`. If that is false, `why` first goes into the problem, after the
// setting's place, or the file's if that is NULL: as a cause, or as what the setting takes.
bool or_refuse(case_maker *m, const setting *said, bool valid);
bool or_refuse_value(case_maker *m, const setting *said, bool valid);
// Always false.
bool refuse_setting(case_maker *m, const setting *said, const char *format, ...) PRINTF_LIKE(3);

// In this order, after the macros and the sources. The formulas come before the shapes.
bool make_kernels(case_maker *m);
bool make_arguments(case_maker *m);
bool make_shapes(case_maker *m);

// Whether any expression of the case uses the name.
bool case_uses(const kernel_case *self, size_t name);
