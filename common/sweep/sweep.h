// The points of one benchmark on one device, addressed by index and never stored.
#pragma once

#include "sweep/benchmark.h"

#define MOST_POINTS INT64_C(100000000)

// A default point, less the axes that the user gave.
typedef struct {
    point p;
    int64_t end; // how many points this preset and those before it make, at one size
} preset;

struct sweep {
    const benchmark *benchmark;
    const device_info *device;
    bool quick;
    axis_id axis_count; // with the benchmark's own
    number_list given[MOST_AXES];
    int64_t given_large_bytes; // what `large` stands for, if the user's sizes have that word
    preset *presets;
    size_t preset_count;
    int64_t count; // of combinations, admitted or not; stops at INT64_MAX
};

// `request` must hold valid lists. The sweep borrows the benchmark and the device.
sweep sweep_make(const benchmark *b, const sweep_request *request, const device_info *device,
                 int64_t large_bytes);
point sweep_point(const sweep *s, int64_t index);
void sweep_free(sweep *s);

// Whether the user gave the axis, or the defaults have several values of it.
bool sweep_varies(const sweep *s, axis_id id);

// Whether the combination is a point, and how many are. Past MOST_POINTS they are not sifted.
bool sweep_admits(const sweep *s, int64_t index);
int64_t sweep_count_points(const sweep *s);
// For each turn of a loop that sifts the combinations: see activity_goes_on.
bool sweep_goes_on(const sweep *s, int64_t sifted);
