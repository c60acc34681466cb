// Result files in memory, with the repeats of each point pooled. Nothing in a measurement's row
// depends on the order in which its repeats were read.
#pragma once

#include "dataset/input.h"
#include "summary/pool.h"

#define MOST_MEASUREMENTS 2000000
#define MOST_POOLED_ROWS 10000000

// Which rows are pooled: those with the same point, device and ...
typedef struct {
    const string_list *by;    // ... values of these names (optional),
    bool per_setup;           // driver and label,
    bool per_file;            // and file.
    const char *needed;       // columns beyond those that ranking needs
    const string_list *shown; // more of them, as typed for --columns (optional)
    name_check *names;        // optional; sees every row
} pooling;

// Starts as {0}. It owns every string of its measurements, which are in order of first sight.
typedef struct {
    measurement *items;
    size_t count;
    repeat_store store;
} dataset;

// Ends the program, after a message, on input that cannot be read. The files of `in` are then
// only names to show.
void dataset_load(dataset *data, input *in, const pooling *how);
void dataset_free(dataset *data);

// Whether `a` ranks above `b`: as order_figures has it; then failures; then skips.
bool measurement_beats(const measurement *a, const measurement *b);

// How many times as fast `a` is as `b`: by rates in one unit, else by time at equal sizes, else
// NAN.
double speed_ratio(const result *a, const result *b);
