// Compiles ahead. A builder is one more worker: it compiles a coming point while others do the
// same, and then measures that point itself when its turn comes. So nothing has to pass between
// processes, no driver needs a disk cache, and a crash in the compiler is a crash of that point.
#pragma once

#include "options/settings.h"
#include "sweep/plan.h"

// About what one builder costs: its compiler on the host, and its context on a GPU.
#define COMPILER_BYTES (512 * MIB)
#define CONTEXT_BYTES (256 * MIB)

typedef struct {
    worker_link link;
    uint64_t program; // a hash of the last one that it was given
    size_t claims;    // points that wait for it
    bool preparing;   // for the first of them
} builder;

// {0} serves, and never has a builder.
typedef struct {
    string_list environment;
    builder *items;
    size_t count;       // of `items`
    size_t limit;       // how many of them may work; never grows
    bool at_work;       // else they wait until compiling proves to be worth it
    bool needs_host;    // the device runs on it, or a point was timed by its clock
    bool has_events;    // a point was timed by the device's clock
    int64_t host_bytes; // that were free at first

    // What the points so far have shown, until the builders are at work.
    int64_t points, opened_ns, compiling_ns;
    uint64_t last_program;
} builders;

// `model` is a link that has not been used.
void builders_open(builders *b, const settings *s, const worker_link *model);
// Ends them all, for good. Their points fall to the pass's own worker.
void builders_dismiss(builders *b);
void builders_close(builders *b);

// Whether one could take another point. `running` says that some of those taken before still wait.
bool builders_want(const builders *b, bool running);

// Sets a builder to work on the point. NULL when the point is left to the pass's own worker.
builder *builders_assign(builders *b, const plan *planned, request r);

// Call before each point is measured, in the order of builders_assign and with what that returned.
// Waits until it may be timed, and returns the link to measure it through, or NULL for the pass's
// own. A failure to compile is left in `early`.
worker_link *builders_await(builders *b, builder *assigned, outcome *early);

// Tells how a point went, and how many may still come.
void builders_observe(builders *b, const plan *planned, const outcome *measured, int64_t left);
