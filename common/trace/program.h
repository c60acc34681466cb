// Prints a trace as one C file.
#pragma once

#include "record/figure.h"
#include "record/sampling.h"
#include "trace/trace.h"

enum { USUAL_CHECKED_RUNS = 10 };

typedef struct {
    const char *command;
    const char *device, *driver; // the device's name is also the one that the program looks for
    const char *failure;         // what a row has found; NULL for a program that times the work
    sampling rule;               // with a failure, only `samples` counts: the runs to check

    bool by_events;
    int64_t batch;  // runs in one pass of the timed work
    int64_t amount; // bytes or operations in one of them, or 0
    figure_unit unit;
} program_facts;

// Records the wait that ends the timed work. Clears `by_events` if no event is timed.
void trace_end_work(trace *self, program_facts *facts);

void trace_print(trace *self, const program_facts *facts, text *out);
