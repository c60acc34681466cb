// Whether the device's speed changed during a pass, found by running an early, steady point again.
#pragma once

#include "record/outcome.h"
#include "search/strategy.h"

// Starts as {0}.
typedef struct {
    choice yardstick;
    statistics time; // its `samples` is 0 until there is a yardstick
    bool in_cache;
    int64_t points_since;
} drift_watch;

void drift_observe(drift_watch *watch, choice tried, const outcome *measured);

// Whether enough has run since the yardstick for a second run of it to tell anything.
bool drift_is_testable(const drift_watch *watch);

// The speed of that second run over the first's, where they differ clearly; else 0.
double drift_between(const drift_watch *watch, const statistics *again);
