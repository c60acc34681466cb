#include "compare/verdict.h"

#include <math.h>

const char *verdict_name(verdict v) {
    static const char *const NAMES[] = {"", "inconclusive", "faster", "slower"};
    return NAMES[v];
}

// The speeds of one side's repeats, ascending.
typedef struct {
    const double *speeds;
    size_t count;
} spread;

// Of all pairs of one repeat from each side, the share where `scale` times `a` is above `b`.
static double share_above(double scale, spread a, spread b) {
    size_t pairs = 0;
    size_t beaten = 0;
    for (size_t i = 0; i < a.count; i++) {
        while (beaten < b.count && b.speeds[beaten] < scale * a.speeds[i]) {
            beaten++;
        }
        pairs += beaten;
    }
    return (double)pairs / (double)(a.count * b.count);
}

static double inner_fastest(spread side) {
    return side.speeds[side.count - 1 - side.count / 4];
}

static double inner_range(spread side) {
    return inner_fastest(side) / side.speeds[side.count / 4];
}

double noise_of(const measurement *m) {
    return inner_range((spread){m->speeds, m->repeats});
}

// Few repeats, taken in a row, show only part of how far a machine wanders, so their noise counts
// for more.
static double unsteadiness(spread side) {
    return pow(inner_range(side), fmax(1, 9 / (double)side.count));
}

// Other work only ever slows a repeat, so a fast one tells as much as the middle one.
static double undisturbed(spread side) {
    return sqrt(median_of_sorted(side.speeds, side.count) * inner_fastest(side));
}

static bool stands_clear(double ratio, spread fast, spread slow, double margin) {
    // Three noisy repeats fall clear of three others one time in ten, so noise raises the bar. The
    // cap keeps one disturbed repeat from hiding a large change.
    const double MOST_ALLOWANCE = 1.45;
    const double noise = fmin(fmax(unsteadiness(fast), unsteadiness(slow)), MOST_ALLOWANCE);
    return ratio > margin * noise && share_above(ratio / margin, fast, slow) >= 0.9;
}

// A short point's median moves severalfold with where its threads run, and its fastest sample
// hardly does. A real change moves both. At 5% the bar is 1.4, halfway to a twofold change.
static bool is_far_ahead(double ratio, spread fast, spread slow, double margin) {
    return fast.speeds && slow.speeds && ratio > margin &&
           ratio * undisturbed(fast) / undisturbed(slow) > margin * 4 / 3 &&
           share_above(ratio / margin, fast, slow) >= 0.75;
}

static bool is_faster(double ratio, const measurement *a, const measurement *b, double margin) {
    return stands_clear(ratio, (spread){a->speeds, a->repeats}, (spread){b->speeds, b->repeats},
                        margin) ||
           is_far_ahead(ratio, (spread){a->steadied, a->repeats}, (spread){b->steadied, b->repeats},
                        margin);
}

verdict verdict_of(double ratio, const measurement *subject, const measurement *baseline,
                   double threshold) {
    if (subject->repeats < LEAST_REPEATS || baseline->repeats < LEAST_REPEATS || isnan(ratio)) {
        return VERDICT_NONE;
    }
    if (is_faster(ratio, subject, baseline, 1 + threshold)) {
        return VERDICT_FASTER;
    }
    if (is_faster(1 / ratio, baseline, subject, 1 + threshold)) {
        return VERDICT_SLOWER;
    }
    return VERDICT_INCONCLUSIVE;
}
