// The command line of a benchmark program, parsed and checked.
#pragma once

#include "formats/sheet.h"
#include "measure/sampling.h"
#include "sweep/benchmark.h"

#define DEFAULT_TIMEOUT_NS (60 * SECOND)

enum { MOST_BENCHMARKS = 32 };

typedef struct {
    const benchmark *benchmarks[MOST_BENCHMARKS];
    size_t benchmark_count;
    sweep_request request;
    string_list devices;
    sampling rule;
    sheet_style style;
    const char *output, *raw, *label; // NULL when not given
    int64_t timeout_ns, repeats;
    int64_t hold_ns; // ABSENT: until Return or a signal
    bool resume, retry_failed, no_lock, dry_run, in_process, quiet;
} settings;

// `available` ends with NULL. With one benchmark this is its own program; with more, `clsweep run`.
// Ends the program on a mistake.
void settings_parse(settings *out, const benchmark *const *available, int argc, char **argv);
void settings_free(settings *s);

// The devices that -d, or else $CLSWEEP_DEVICE, asks for. Ends the program when there is none.
device_list settings_devices(settings *s);
