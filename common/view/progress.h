// How far the sweep is, for the line of os/activity.h.
#pragma once

#include "base/text.h"

typedef struct {
    int64_t total, done;
    int64_t timed; // points that took time: not skipped, not resumed
    double ahead;  // early rounds of the points not yet done, in whole points' worth of time
    int64_t round; // while an early round is under way, else 0
    const char *benchmark;
    char best[48]; // the figure that leads a search, or empty
    int64_t started_ns;
} progress;

progress progress_for(int64_t total);
void progress_show(const progress *p, const char *activity);
