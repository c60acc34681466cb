// Reads the event clock, and decides whether to believe it.
#pragma once

#include "opencl/scope.h"

typedef struct {
    int64_t first_start_ns, last_end_ns;
    int64_t busy_ns; // the commands' own durations, added up
    int64_t queued_ns;
    bool sound; // present, in order, and no longer than the host saw
} event_times;

// The stamps of the scope's finished commands, for which the host waited `wall_ns`.
event_times clock_read(scope *s, int64_t wall_ns);

typedef enum { CLOCK_UNTESTED, CLOCK_SOUND, CLOCK_UNSOUND } clock_verdict;

// Whether the clock of these command_kinds keeps time with the host's. Each kind is tried once in
// a session, on a command that is made long enough for the host's delays not to matter.
// On a device with no room for that command it stays untested, which is no failure.
clock_verdict clock_judge(scope *s, unsigned kinds);
