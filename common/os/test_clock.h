// How a test makes time pass without waiting for it. If CLSWEEP_TEST_CLOCKS names a folder, the
// file there whose name is a process's id holds this.
#pragma once

#include <stdint.h>

typedef struct {
    int64_t skipped_ns; // added to what os_now_ns tells that process
    int64_t hung_ns;    // added to how long its parent has waited for it
} test_clock;

// A hang has lasted this long at once: beyond the tests' PATIENCE, and short of the default
// timeout.
#define TEST_HANG_NS INT64_C(21000000000)

// Windows has no such clock, and under Wine a process has two ids. So a hang also leaves a file of
// this name in the folder, which the parent takes.
#define TEST_HANG_FILE "hang"

// NULL outside tests. The caller passes it to test_clock_close, or keeps it for good.
test_clock *test_clock_open(int process_id);
void test_clock_close(test_clock *clock);
