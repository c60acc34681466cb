// Decides whether an event clock keeps time with the host's. It calls neither OpenCL nor a clock.
#pragma once

#include "base/base.h"

typedef struct {
    int64_t first_start_ns, last_end_ns;
    int64_t busy_ns; // the commands' own durations, added up
    int64_t queued_ns;
    bool sound; // present, in order, and no longer than the host saw
} event_times;

// Whether a clock with that tick may report `event_ns` for work that took the host `wall_ns`.
bool event_fits_within(int64_t event_ns, int64_t wall_ns, int64_t tick_ns);

typedef struct {
    int64_t before_ns, after_ns; // by the host's clock
    event_times events;
} timed_work;

// Work that lasts about in proportion to its amount, which goes from 1 to `most_work`. Up to
// `most_single_work` it is one command, and beyond that a series.
typedef struct {
    timed_work (*run)(void *context, int64_t work);
    void *context;
    int64_t most_work, most_single_work;
    int64_t tick_ns;
} clock_probe;

typedef struct {
    bool keeps_time;
    int64_t shortest_delay_ns, longest_delay_ns; // the host's time for the least work
} timekeeping;

// Asks for no work that lasts over 0.1 s, however late the host or wrong the clock.
timekeeping timekeeping_of(const clock_probe *probe);
