// Times a uniform sample of each distinct launch by its events, and never waits for one.
#pragma once

#include "library/driver.h"

// A launch that is about to be made.
typedef struct {
    tally *of;
    int64_t place; // in the tally's times, or ABSENT if it is not timed
    int64_t enqueued_ns;
} timed_launch;

// `number` counts the tally's launches from 0.
timed_launch timing_begin(tally *of, int64_t number);
// Takes over one reference to the event of a launch that has a place.
void timing_follow(timed_launch launch, cl_event event);

void timing_install(cl_icd_dispatch *hooks);
