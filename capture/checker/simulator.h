// Runs cases under Oclgrind, which finds where a kernel breaks OpenCL's rules.
#pragma once

#include "checker/runner.h"

// Starts as {0}. The owner calls simulator_close.
typedef struct {
    runner runner;
    int log;
    int64_t patience_ns;
    // What the last subject turned out to need.
    uint64_t subject_number;
    bool only_ends, unoptimised;
} simulator;

// False if Oclgrind is not installed.
bool simulator_open(simulator *self, int64_t patience_ns);
void simulator_close(simulator *self);

typedef enum {
    SIMULATED_WHOLE,
    SIMULATED_ENDS, // only the first and the last work-group, for lack of time
    SIMULATED_NOT,
    SIMULATED_UNDEFINED,
} simulated;

// The owner calls simulation_free.
typedef struct {
    simulated how;
    run ran;    // has memories only if it was whole
    text words; // what broke the rules, and where; or why it was not simulated
} simulation;

// `path` and `json` are the subject's own, or those of the same launch with other data.
simulation simulator_run(simulator *self, const subject *s, const char *path, const text *json);
void simulation_free(simulation *self);
