// How a test makes time pass without waiting for it. If CLSWEEP_TEST_CLOCKS names a folder, the
// file there whose name is a process's id holds this. Windows has no such clock.
#pragma once

#include <stdint.h>

typedef struct {
    int64_t skipped_ns; // added to what os_now_ns tells that process
    int64_t hung_ns;    // added to how long its parent has waited for it
} test_clock;

// NULL outside tests. The caller passes it to test_clock_close, or keeps it for good.
test_clock *test_clock_open(int process_id);
void test_clock_close(test_clock *clock);
