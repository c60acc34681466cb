// One sweep under two environments, which take turns point by point. Each repeat has new workers,
// because a process keeps its luck with memory and threads for as long as it lives.
#pragma once

#include <stdio.h>

#include "ab/schedule.h"
#include "record/result.h"

typedef struct {
    string_list environments[SIDE_COUNT]; // NAME=VALUE
    const char *output;                   // optional
    bool quiet;
} sides_request;

typedef struct sides sides;

// argv[first] names the benchmark, and its options follow. Ends the program on a mistake. In a
// worker it serves the supervisor instead, and never returns.
sides *sides_parse(int argc, char **argv, int first);

// Finds each side's devices, and asks for the first repeats of every point. Borrows the request,
// and completes it from the benchmark's options. Ends the program when a side has no device.
void sides_open(sides *s, sides_request *asked);

// Asks for `repeats` in all of the point behind this row of side b.
void sides_ask_for(sides *s, const result *row, int64_t repeats);

// Measures what was asked for, and begins no point after `deadline_ns` of os_now_ns. False if that
// was nothing, or the deadline, a signal or a failure to write stopped it.
bool sides_measure(sides *s, int64_t deadline_ns);

// The rows so far, as CSV. The caller may read them at any time, and closes the stream last.
FILE *sides_rows(const sides *s);

// Frees `s`. False, after a message, if rows were lost.
bool sides_close(sides *s);
