// A row's headline: a value, its unit, and the direction in which it gets better. Whatever ranks,
// compares or shows rows asks this file, and names no unit itself.
#pragma once

#include "record/result.h"

typedef enum { UNIT_GB_PER_S, UNIT_GFLOP_PER_S, UNIT_GOP_PER_S, UNIT_NS, UNIT_COUNT } figure_unit;

extern const char *const UNIT_NAMES[UNIT_COUNT];
extern const char *const UNIT_QUANTITIES[UNIT_COUNT]; // "bandwidth", "time"

// In any letter case. UNIT_COUNT when there is no such unit.
figure_unit unit_named(const char *name);

typedef struct {
    double value; // NAN when there is none
    figure_unit unit;
} figure;

// What the row's counts and its median time give in `unit`. A bandwidth with no bytes is a time.
figure figure_derived(const result *row, figure_unit unit);

// The figure of an ok row, also of one that has only the columns of schema 1.
figure figure_of(const result *row);
// The same by the host's clock, with the launch and the wait.
figure figure_waited(const result *row);
void figure_put(result *row, figure f);

bool figure_exists(figure f);
bool figure_is_rate(figure f);

// How many times as good `a` is as `b`. NAN when one is missing or their units differ.
double figure_ratio(figure a, figure b);

// Adds "4583 GB/s" or "12.3 us".
void figure_add(text *out, figure f);
