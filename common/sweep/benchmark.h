// A benchmark is a constant descriptor. It says what to measure; it never parses arguments, reads
// a clock, prints or exits. docs/extending.md walks through adding one.
#pragma once

#include "cli/options.h"
#include "device/device.h"
#include "record/figure.h"
#include "sweep/axes.h"

typedef struct trial trial;     // measure/trial.h
typedef struct plan plan;       // sweep/plan.h
typedef struct sweep sweep;     // sweep/sweep.h
typedef struct referee referee; // sweep/referee.h
typedef struct tuning_hook tuning_hook;

enum { MOST_BENCHMARKS = 1000 }; // in one run

// A step of measuring one point. `state` is the benchmark's own, zeroed for each point. A step
// that fails records why in the trial, and later steps are left out.
typedef void (*trial_step)(trial *t, void *state);

// Makes one checked run of the point as its state now is, and returns its time in nanoseconds.
typedef struct {
    int64_t (*time_run)(void *context);
    void *context;
} stopwatch;

typedef struct {
    const char *name;
    axis_set axes;
    trial_step setup;         // makes buffers and kernels, and declares the outputs to expect
    trial_step run;           // the timed work; the harness waits for the commands it enqueues
    trial_step before_sample; // optional, untimed
    // Optional, around every run, for what trial_expect cannot declare.
    // `poison` precedes before_sample, and `verify` the check of declared outputs.
    trial_step poison, verify;
    trial_step audit; // optional, after the last run: checks a record that all runs have added to
    // Optional, ahead of the samples, for a point that finds out more than its figure. It adds
    // params whose names start with "found-", and leaves the state as the samples need it.
    void (*explore)(trial *t, void *state, const stopwatch *watch, text *found);
    figure_unit unit; // of plan.bytes_moved, or else of plan.operations
    bool on_host;     // runs once, with no OpenCL
    // It gives each problem's right answer, at the first value of every other axis. It comes first.
    bool is_reference;
} variant;

enum {
    GPU_ONLY = 1 << 0,
    CPU_ONLY = 1 << 1,
    FULL_ONLY = 1 << 2,
    QUICK_ONLY = 1 << 3,
    AS_IT_IS_ONLY = 1 << 4, // left out when the user gives one of its axes, but for a variant that
                            // was asked for and has no other grid
};

// Part of the default sweep: every combination of some LISTs. An axis that the user gives replaces
// that axis in every grid, and points that thereby become equal run once.
typedef struct {
    unsigned only;
    const char *variants; // NULL for all
    axis_lists lists;
} grid;

// What the user asked to sweep. An axis with no list is left to the grids.
typedef struct {
    string_list axes, lists; // in pairs; see request_add
    string_list variants;
    bool quick;
    // A worker parses the command line again. What must not change meanwhile, such as a file's
    // text, `configure` leaves here, and in a worker it finds it here.
    text keepsake;
    bool in_worker;
} sweep_request;

void request_add(sweep_request *request, const char *axis_name, const char *list);
// Adds all that was given for the axis to `list` (optional). False when nothing was.
bool request_find(const sweep_request *request, const char *axis_name, text *list);
void request_free(sweep_request *request);

typedef struct {
    const char *name;
    const char *summary;
    const char *const *examples; // as in command_line
    const char *description;
    const char *operands;
    const option *options; // its own, if any

    const axis *axes;        // its own, from AXIS_OWN on; optional, and ends with {0}
    const variant *variants; // ends with {0}
    axis_lists usual;        // for the axes that a grid leaves out
    const grid *grids;
    size_t grid_count;
    bool any_two_fix_the_third; // of size, global and unroll
    size_t state_bytes;

    // Optional. Takes the operands and checks the benchmark's own options.
    bool (*configure)(sweep_request *request, const string_list *operands, text *problem);
    // Pure: derives the remaining axes, and says what the point needs or why it cannot run.
    void (*plan)(plan *out);
    // Optional. The OpenCL C of a planned point, for --emit-source.
    void (*source)(const plan *planned, text *out);
    const tuning_hook *tuning; // for the user's own kernels
} benchmark;

// The one hook for a benchmark whose points come from the user's own code, and so are known only at
// run time. Its variants compute the same, so a search looks for one winner among them.
struct tuning_hook {
    const option *(*list_options)(void); // in place of the descriptor's
    // Takes the operands, and gives the descriptors that run in this one's place, which end with
    // NULL and last as long as the process. On refusal, `problem` says why and the result is NULL.
    const benchmark *const *(*make)(sweep_request *request, const string_list *operands,
                                    text *problem);
    // Pure. A combination for which it is false is no point, and gets no row.
    bool (*admits)(const benchmark *b, const point *p, const device_info *device);
    // The source and the options that a point's steps will build, so that it can be compiled ahead.
    void (*add_program)(const plan *planned, text *source, text *options);
    // What was chosen for a point, as options that each start with a space.
    void (*add_choices)(const plan *planned, text *out);
    // Borrows the sweep.
    referee *(*appoint)(const sweep *of);
};

// bench/CMakeLists.txt holds the name and the summary, for the `clsweep` command to share.
#define NAMED_BY_THE_BUILD .name = CLSWEEP_NAME, .summary = CLSWEEP_SUMMARY
#define GRIDS(array) .grids = (array), .grid_count = COUNT_OF(array)

// The shared axes, and then the benchmark's own.
axis_id benchmark_axis_count(const benchmark *b);
const axis *benchmark_axis(const benchmark *b, axis_id id);
bool variant_has_axis(const benchmark *b, int64_t variant_index, axis_id id);
bool benchmark_has_axis(const benchmark *b, axis_id id); // in some variant

// The position of the variant called `name`, in any letter case if none is just that, or -1.
int benchmark_variant(const benchmark *b, const char *name);
