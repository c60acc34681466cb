// Runs cases once, untimed, in a worker process, and brings back all that they leave.
#pragma once

#include "checker/subject.h"
#include "device/device.h"
#include "os/os.h"
#include "record/outcome.h"
#include "tune/snapshot.h"

// One buffer or image. A snapshot that does not apply has no data.
typedef struct {
    char name[64];
    size_t operand;
    bool is_input; // so it is expected to stay as it was
    bool is_bytes; // a buffer of uchar, which may hold anything
    snapshot before, found, expected;
} remains;

// Starts as {0}. The owner calls run_free.
typedef struct {
    outcome end;
    remains *memories; // none after a failure
    size_t count;
} run;

void run_free(run *self);

// Set the first group of members; the rest start as 0.
typedef struct {
    device_info device;   // unused under a wrapper, which has one device
    string_list wrapper;  // a program's path and its arguments, if the worker is to run under it
    string_list settings; // NAME=VALUE for the worker

    os_process process;
} runner;

// A worker that has failed, or has been silent for `patience_ns`, is replaced.
run runner_run(runner *self, const char *path, const text *json, int64_t patience_ns);
// The runner can be used again.
void runner_stop(runner *self);
void runner_free(runner *self);

// First in main. In a runner's worker it serves, and never returns.
void runner_serve_if_asked(int argc, char **argv);
