// Whether the repeats of two sides differ, judged for a whole suite of points at once. It knows
// nothing of rows or files. docs/method.md explains the rule.
#pragma once

#include "base/base.h"

enum { LEAST_REPEATS = 3, MOST_REPEATS_NEEDED = 1000 };

typedef enum {
    VERDICT_NONE,
    VERDICT_INCONCLUSIVE,
    VERDICT_SAME,
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_COUNT
} verdict;

extern const char *const VERDICT_NAMES[VERDICT_COUNT];

// One side of one point.
typedef struct {
    const double *speeds; // of its repeats, as multiples of their median
    size_t count;         // at least LEAST_REPEATS, but for a subject's newest run
    // What the samples within a repeat show, as shares of its time, or 0: their standard deviation,
    // and the standard error of their median.
    double scatter, sampling_error;
} repeat_set;

// What the repeats of one point say, in logarithms of speed.
typedef struct {
    double ratio; // to be shown
    double change;
    double variance, freedom; // of one repeat
    double count;             // repeats a side: the harmonic mean
    double scatter, least_variance;
    bool in_turns;
} evidence;

// `ratio` is the subject's median speed over the baseline's. Sides that ran `in_turns` have equally
// many repeats, which pair up in order, and may have been judged before at each next_look.
evidence evidence_of(double ratio, repeat_set subject, repeat_set baseline, bool in_turns);

// After how many repeats, above `count`, sides that run in turns are judged next: 3, 6, 12 ...
size_t next_look(size_t count);

typedef struct {
    verdict verdict;
    double low, high;      // the interval of the ratio
    size_t repeats_needed; // a side, to settle an inconclusive point; 0 if over MOST_REPEATS_NEEDED
} judgement;

// Gives a judgement for each point, which the caller frees. A `threshold` of 0.05 is 5%.
judgement *judge_suite(const evidence *points, size_t count, double threshold);
