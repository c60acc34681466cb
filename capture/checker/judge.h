// Whether a device confirms what a case expects, and if not, whose fault that is.
#pragma once

#include "checker/simulator.h"

typedef enum {
    VERDICT_SAME,
    VERDICT_ROUNDING,
    VERDICT_DIFFERS,
    VERDICT_UNDEFINED,
    VERDICT_SKIPPED,
    VERDICT_COUNT
} check_verdict;

extern const char *const VERDICT_NAMES[VERDICT_COUNT];

// `rules` may be NULL. A kernel that breaks them is kept from the device, which it could harm.
check_verdict judge(const subject *s, runner *device, simulator *rules, int64_t timeout_ns,
                    text *detail);

bool was_recorded_on(const subject *s, const device_info *device);
