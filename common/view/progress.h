// One line on a terminal's standard error that says how far the sweep is.
#pragma once

#include "base/text.h"

typedef struct {
    bool enabled, showing;
    int64_t total, done;
    int64_t timed; // points that took time: not skipped, not resumed
    double ahead;  // early rounds of the points not yet done, in whole points' worth of time
    int64_t round; // while an early round is under way, else 0
    const char *benchmark;
    char best[48]; // the figure that leads a search, or empty
    int64_t started_ns, drawn_ns;
} progress;

progress progress_for(int64_t total, bool quiet);
void progress_show(progress *p, const char *activity);
// Call before anything else is printed.
void progress_hide(progress *p);
