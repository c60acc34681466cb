// The supervisor's end of a worker: starts one when needed, and turns its death or silence into an
// outcome. Nothing here calls OpenCL, except under --in-process.
#pragma once

#include "os/os.h"
#include "worker/fits.h"
#include "worker/last_words.h"
#include "worker/worker.h"

// The worker that listed the devices, which has loaded their driver and so can spare the first
// point a fifth of a short run's time. Starts as {0}, which holds none.
typedef struct {
    os_process process;
    last_words *words;
} spare_worker;

// Set the first group of members; the rest start as 0.
typedef struct {
    assignment work;
    const benchmark *const *benchmarks;
    const text *keepsake;
    fit_table *fits; // of the device; unused for listing
    os_launch launch;
    spare_worker *spare; // optional; taken in place of starting a worker
    int64_t timeout_ns;
    bool in_process;
    void (*on_progress)(void *context, phase now);      // optional; also several times a second
    void (*on_lines)(void *context, const char *lines); // clean text, in whole lines
    void *context;

    os_process process;
    last_words *words;
    worker *local;
    text inbox, unfinished_line;
    request asked;
    int64_t silent_ns, listened_ns;
    phase now;
    bool answered;
    outcome answer;
    sample *samples; // of the last point, if work.wants_samples
    size_t sample_count;
    device_list devices;
    char platform[sizeof((device_info *)0)->platform];
} worker_link;

// False when a signal came first; the worker is then gone. It also goes after any failure, since a
// driver may silently do nothing from then on.
bool link_ask(worker_link *link, const request *r, outcome *answer);

// The same in parts, so that several workers can be busy at once. link_listen waits up to
// `patience_ns` for news of a worker process that has not answered. While `sharing` workers share
// the processors, each has that many times as long to show progress.
void link_send(worker_link *link, const request *r);
void link_listen(worker_link *link, int64_t patience_ns, int64_t sharing);
bool link_collect(worker_link *link, outcome *answer);

// Lets a worker process begin to end, so that link_stop need not wait for each of many in turn.
void link_dismiss(worker_link *link);

// Ends the worker, if there is one. The link can be used again.
void link_stop(worker_link *link);

// Every device, as a worker of its own lists them. Ends the program when there is none, or when a
// driver crashes or hangs. If there is just one, and so no other driver to get in its way, the
// worker becomes the link's spare.
device_list link_list_devices(worker_link link);
