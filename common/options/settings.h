// The command line of a benchmark program, parsed and checked.
#pragma once

#include "formats/sheet.h"
#include "options/given_row.h"
#include "worker/link.h"

enum { MOST_BUILDERS = 64, MOST_REPEATS = 10000 };

typedef struct {
    const benchmark *benchmarks[MOST_BENCHMARKS];
    size_t benchmark_count;
    bool is_suite;
    bool is_overview; // the whole suite, whose answer is the summary
    sweep_request request;
    string_list devices;
    sampling rule;
    sheet_style style;
    const char *output, *raw, *label; // NULL when not given
    int64_t timeout_ns, repeats;
    bool resume, retry_failed, no_lock, dry_run, emit_source, emit_c, in_process, quiet;
    const char *row_file, *data_folder; // for --emit-c; NULL when not given
    given_row row;
    int64_t build_jobs; // 0 when not given
    bool search;
    // Of a search. Its `repeats` is 1, and --repeat counts for its leaders.
    int64_t max_points, max_time_ns, seed, leader_repeats;

    FILE *results;       // standard output, once the harness has taken it
    spare_worker *spare; // optional and owned; for the first pass over a device
    char **arguments;    // of the program, which its workers get too
} settings;

settings settings_defaults(char **argv);

// Changes the defaults. `available` ends with NULL. With one benchmark this is its own program;
// with more, `clsweep run`. Ends the program on a mistake.
void settings_parse(settings *out, const benchmark *const *available, int argc, char **argv);
void settings_free(settings *s);

// A link to workers with these settings, which it borrows. It lacks a device and listeners.
// `environment` is optional, and has NAME=VALUE for them.
worker_link settings_link(const settings *s, const string_list *environment);

// False when only host variants were asked for.
bool settings_need_a_device(const settings *s);

// The devices that -d, or else $CLSWEEP_DEVICE, asks for, or that of --row. Ends the program when
// there is none. `environment` is as above.
device_list settings_devices(settings *s, const string_list *environment);

// Whether an option asks for something to be printed, and nothing to be run.
bool settings_run_nothing(const settings *s);
