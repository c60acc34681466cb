// Reads the event clock, and decides whether to believe it.
#pragma once

#include "measure/timekeeping.h"
#include "opencl/scope.h"

// The stamps of the scope's finished commands, for which the host waited `wall_ns`.
event_times clock_read(scope *s, int64_t wall_ns);

typedef enum { CLOCK_UNTESTED, CLOCK_SOUND, CLOCK_UNSOUND } clock_verdict;

// Whether the clock of these command_kinds keeps time with the host's. Each kind is tried once in
// a session. On a device with no room for the commands of that test it stays untested, which is no
// failure.
clock_verdict clock_judge(scope *s, unsigned kinds);
