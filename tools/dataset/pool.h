// The repeats of one point, pooled into a measurement.
#pragma once

#include "dataset/store.h"
#include "record/figure.h"

enum { TIMING_COUNT = 12 };

// What is kept of each row.
typedef struct repeat repeat;
struct repeat {
    const repeat *previous; // of the same measurement
    size_t sequence;        // among all rows
    int64_t number, started;
    uint64_t run; // hash of run_id; 0 when it is empty
    row_status status;
    bool unverified;
    figure figure;
    double gb_per_s;               // a column of its own, which a row in another unit may have too
    int64_t timings[TIMING_COUNT]; // median_ns first
};

void repeat_take_figures(repeat *r, const result *row);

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

// Fills in what `m` derives from its repeats. Returns how many were copies of another.
size_t measurement_pool(measurement *m, arena *memory);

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
