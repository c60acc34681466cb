// Runs one point on the device, to see whether a failure is there.
#pragma once

#include "device/device.h"
#include "record/store.h"
#include "reproduce/invocation.h"

// The device and the failure that are looked for.
typedef struct {
    const char *device; // its index. The caller holds its turn.
    result failure;
    int64_t timeout_ns;
    int64_t deadline_ns; // by os_now_ns. A probe that hangs unasked brings it forward.
    arena *memory;       // takes the rows
} probing;

typedef enum {
    PROBE_FAILS,
    PROBE_PASSES,
    PROBE_OTHERWISE
} probe_verdict; // a skip, or another failure

// Checks `samples` runs whole, after those of the warm-up. `row` is of the same work, and becomes
// the new one if that FAILS.
probe_verdict probe(probing *self, const invocation *point, int64_t samples, result *row);

bool probing_has_time(const probing *self);

// Gives the device that the row was made on, or one like it, as far as its turn needs it. With
// `wish`, it is the first device that this picks, as -d does. False if there is none.
bool find_device(device_info *out, const result *row, const char *wish);
