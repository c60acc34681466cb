// Result files in memory, with the repeats of each point pooled. Nothing in a measurement's row
// depends on the order in which its repeats were read.
#pragma once

#include "dataset/input.h"
#include "dataset/store.h"
#include "record/figure.h"

#define MOST_MEASUREMENTS 2000000
#define MOST_POOLED_ROWS 10000000

typedef struct repeat repeat;

// All rows of one point on one device.
typedef struct {
    // The first repeat, with the median figure, gb_per_s and median_ns and the notes of all. If any
    // repeat failed and no later run made that good, it is the failed row instead.
    result row;
    result *failure; // a failed row, even one that was made good; or NULL
    size_t repeats;  // that were ok
    size_t failures;
    const double *speeds; // of the ok repeats, by their number, as multiples of the pooled speed
    // As shares of a repeat's time, or 0: the standard deviation of its samples, and the standard
    // error of their median.
    double scatter, sampling_error;
    uint64_t turns;  // equal where the ok repeats have the same runs and numbers; 0 without run_id
    size_t file;     // among the input's files
    size_t section;  // how many headers came before it, in all files
    int64_t started; // sorts by time; 0 when the date is missing or ambiguous
    const repeat *last_repeat;
} measurement;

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
    arena memory;
} dataset;

// Ends the program, after a message, on input that cannot be read.
void dataset_load(dataset *data, input *in, const pooling *how);
void dataset_free(dataset *data);

// m->row with the median of every other timing too.
result measurement_row(const measurement *m);

// Whether it is ok and has a time or a rate.
bool measurement_has_figure(const measurement *m);

// Whether `a` ranks above `b`: as order_figures has it; then failures; then skips.
bool measurement_beats(const measurement *a, const measurement *b);

// How many times as fast `a` is as `b`: by rates in one unit, else by time at equal sizes, else
// NAN.
double speed_ratio(const result *a, const result *b);

// Sorts the values. NAN when there are none.
double median_of(double *values, size_t count);
