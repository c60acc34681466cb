#include "run/drift.h"

#define DRIFT_THRESHOLD 1.15

// A point that fits in a cache only stands in until a larger one comes: in a shared cache its speed
// moves severalfold with no change in the device.
void drift_observe(drift_watch *watch, choice tried, const outcome *measured) {
    const bool steady = measured->status == STATUS_OK && measured->time.samples > 1 &&
                        measured->time.median_ns > 100 * MICROSECOND &&
                        !(measured->notes & NOTE_NOISY);
    const bool in_cache = measured->notes & NOTE_CACHE_SIZED;
    watch->points_since++;
    if (steady && (watch->time.samples == 0 || (watch->in_cache && !in_cache))) {
        *watch = (drift_watch){tried, measured->time, in_cache, 0};
    }
}

bool drift_is_testable(const drift_watch *watch) {
    return watch->time.samples > 0 && watch->points_since >= 2;
}

double drift_between(const drift_watch *watch, const statistics *again) {
    // Even the nearer ends of the two intervals must be this far apart.
    const bool apart =
        (double)again->ci_low_ns > DRIFT_THRESHOLD * (double)watch->time.ci_high_ns ||
        (double)watch->time.ci_low_ns > DRIFT_THRESHOLD * (double)again->ci_high_ns;
    return apart ? (double)watch->time.median_ns / (double)again->median_ns : 0;
}
