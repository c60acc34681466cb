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

verdict verdict_of(double ratio, spread subject, spread baseline, double threshold) {
    if (subject.count < LEAST_REPEATS || baseline.count < LEAST_REPEATS || isnan(ratio)) {
        return VERDICT_NONE;
    }
    if (is_clearly_above(ratio / (1 + threshold), subject, baseline)) {
        return VERDICT_FASTER;
    }
    if (is_clearly_above(1 / ratio / (1 + threshold), baseline, subject)) {
        return VERDICT_SLOWER;
    }
    return VERDICT_INCONCLUSIVE;
}
