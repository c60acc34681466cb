// The points of one benchmark on one device, addressed by index and never stored.
#pragma once

#include "sweep/benchmark.h"

#define MOST_POINTS INT64_C(100000000)

// A default point, less the axes that the user gave.
typedef struct {
    point p;
    int64_t end; // how many points this preset and those before it make, at one size
} preset;

typedef struct {
    const benchmark *benchmark;
    const device_info *device;
    bool quick;
    number_list given[AXIS_COUNT];
    int64_t own_cases;
    preset *presets;
    size_t preset_count;
    int64_t count;   // stops at INT64_MAX
    axis_set varied; // given by the user, or not the same in all presets
} sweep;

// What an axis's LIST may hold on `device`, where `large` is `large_bytes`.
list_rules axis_rules(axis_id id, const device_info *device, int64_t large_bytes);

// `request` must hold valid lists. The sweep borrows the benchmark and the device.
sweep sweep_make(const benchmark *b, const sweep_request *request, const device_info *device,
                 int64_t large_bytes);
point sweep_point(const sweep *s, int64_t index);
void sweep_free(sweep *s);

// The index to run at `position`: in order for repeat 1, and in another order for each later one.
int64_t sweep_order(const sweep *s, int64_t repeat, int64_t position);
