#include "compare/verdict.h"

#include <math.h>

const char *verdict_name(verdict v) {
    static const char *const NAMES[] = {"", "inconclusive", "faster", "slower"};
    return NAMES[v];
}

// Whether `scale` times a repeat of `a` is above a repeat of `b` in nine of ten pairs.
static bool is_clearly_above(double scale, spread a, spread b) {
    size_t pairs = 0;
    size_t beaten = 0;
    for (size_t i = 0; i < a.count; i++) {
        while (beaten < b.count && b.speeds[beaten] < scale * a.speeds[i]) {
            beaten++;
        }
        pairs += beaten;
    }
    return 10 * pairs >= 9 * a.count * b.count;
}

// The fastest repeat over the slowest, leaving out the outer quarters where there are enough. Few
// repeats, taken in a row, show only part of how far a machine wanders, so theirs counts for more.
static double unsteadiness(spread side) {
    const size_t outer = side.count / 4;
    const double seen = side.speeds[side.count - 1 - outer] / side.speeds[outer];
    return pow(seen, fmax(1, 9 / (double)side.count));
}

verdict verdict_of(double ratio, spread subject, spread baseline, double threshold) {
    if (subject.count < LEAST_REPEATS || baseline.count < LEAST_REPEATS || isnan(ratio)) {
        return VERDICT_NONE;
    }
    // Three noisy repeats fall clear of three others one time in ten, so noise raises the bar. The
    // cap keeps one disturbed repeat from hiding a large change.
    const double MOST_ALLOWANCE = 1.45;
    const double noise = fmin(fmax(unsteadiness(subject), unsteadiness(baseline)), MOST_ALLOWANCE);
    const double margin = 1 + threshold;
    if (ratio > margin * noise && is_clearly_above(ratio / margin, subject, baseline)) {
        return VERDICT_FASTER;
    }
    if (1 / ratio > margin * noise && is_clearly_above(1 / ratio / margin, baseline, subject)) {
        return VERDICT_SLOWER;
    }
    return VERDICT_INCONCLUSIVE;
}
