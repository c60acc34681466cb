// The supervisor's end of a worker: starts one when needed, and turns its death or silence into an
// outcome. Nothing here calls OpenCL, except under --in-process.
#pragma once

#include "os/os.h"
#include "worker/last_words.h"
#include "worker/worker.h"

// Set the first group of members; the rest start as 0.
typedef struct {
    assignment work;
    const benchmark *const *benchmarks;
    const text *keepsake;
    os_launch launch;
    int64_t timeout_ns;
    bool in_process;
    void (*on_progress)(void *context, phase now);      // optional; also several times a second
    void (*on_lines)(void *context, const char *lines); // clean text, in whole lines
    void *context;

    os_process process;
    last_words *words;
    worker *local;
    text inbox, unfinished_line;
    bool answered;
    phase now;
    outcome answer;
    sample *samples; // of the last point, if work.wants_samples
    size_t sample_count;
    device_list devices;
    char platform[sizeof((device_info *)0)->platform];
} worker_link;

// False when a signal came first; the worker is then gone. It also goes after any failure, since a
// driver may silently do nothing from then on.
bool link_ask(worker_link *link, const request *r, outcome *answer);

// Ends the worker, if there is one. The link can be used again.
void link_stop(worker_link *link);

// Every device, as a worker of its own lists them. Ends the program when there is none, or when a
// driver crashes or hangs.
device_list link_list_devices(worker_link link);
