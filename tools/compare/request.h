// What `clsweep compare` and `clsweep ab` share: the options, the tables and the exit status.
#pragma once

#include <math.h>

#include "compare/gate.h"
#include "dataset/anonymous.h"
#include "formats/output.h"
#include "formats/sheet.h"

// Starts as EMPTY_REQUEST. The owner calls compare_free.
typedef struct {
    input in;
    compare_settings settings;
    gate_settings gate;
    sheet_style style;
    bool points, each_size, wide;
    bool fails_on_failed_rows; // where no gate decides
} compare_request;

// clang-format off
#define EMPTY_REQUEST {.settings.threshold_percent = NAN, .gate.fail_slower = NAN}

#define THRESHOLD_OPTION(r) \
    {"threshold", 0, "PERCENT", "The least difference that is faster or slower. Default: 5.", \
     option_percent, &(r)->settings.threshold_percent}

#define GATE_OPTIONS(r) \
    {"fail-slower", 0, "PERCENT", "Exit with 1 if an identical point is slower by more than this, " \
     "if one that was ok now fails or is skipped, or if nothing matches. The next three imply --fail-slower 5.", \
     option_percent, &(r)->gate.fail_slower}, \
    {"strict", 0, NULL, "Exit with 1 too if a point of the baseline is missing or inconclusive.", \
     option_flag, &(r)->gate.strict}, \
    {"known", 0, "FILE", "Report the points that failed in this result file, but let them pass.", \
     option_string, &(r)->gate.known_path}, \
    {"junit", 0, "FILE", "Write JUnit XML, with a test case for each point.", \
     option_string, &(r)->gate.junit_path}, \
    SHOW_HOSTS_OPTION(&(r)->gate.show_hosts), \
    OVERWRITE_OPTION
// clang-format on
bool option_percent(const option *self, const char *value, text *problem);

// Completes the settings from the options. Ends the program, after a message, if those conflict.
void compare_settle(compare_request *r);
// Ends the program, after a message, on bad input or a column that no row has.
dataset compare_load(compare_request *r);
// Reads the input, prints the comparison and applies the gate.
exit_status compare_answer(compare_request *r);
void compare_free(compare_request *r);
