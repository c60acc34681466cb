// Whether two sets of repeats differ.
#pragma once

#include "dataset/dataset.h"

enum { LEAST_REPEATS = 3 };

typedef enum { VERDICT_NONE, VERDICT_INCONCLUSIVE, VERDICT_FASTER, VERDICT_SLOWER } verdict;

// "", "inconclusive", "faster", "slower"
const char *verdict_name(verdict v);

// The fastest repeat over the slowest, leaving out the outer quarters where there are enough. `m`
// must have a figure.
double noise_of(const measurement *m);

// `ratio` is the subject's median speed over the baseline's, and a `threshold` of 0.05 is 5%.
// docs/results.md gives the rule. VERDICT_NONE with under LEAST_REPEATS a side, or a ratio that is
// NAN.
verdict verdict_of(double ratio, const measurement *subject, const measurement *baseline,
                   double threshold);
