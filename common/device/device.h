// What is known of a device, as plain data that can cross from a worker to the supervisor.
#pragma once

#include "base/text.h"
#include "device/memory.h"

typedef enum {
    DEVICE_GPU,
    DEVICE_CPU,
    DEVICE_ACCELERATOR,
    DEVICE_OTHER,
    DEVICE_HOST, // not OpenCL: where host variants run
    DEVICE_TYPE_COUNT
} device_type;

extern const char *const DEVICE_TYPE_NAMES[DEVICE_TYPE_COUNT];

typedef enum {
    TRAIT_HOST_MEMORY = 1 << 0, // its buffers take up the host's memory
    TRAIT_SVM_COARSE = 1 << 1,
    TRAIT_SVM_FINE = 1 << 2,
    TRAIT_ROUNDS_TO_NEAREST = 1 << 3,
    TRAIT_SIMULATED = 1 << 4,               // thousands of times slower than hardware
    TRAIT_UNDERSTATES_GROUP_LIMIT = 1 << 5, // a kernel may run beyond its stated work-group limit
    TRAIT_INT64 = 1 << 6,
    TRAIT_FP64 = 1 << 7,
    TRAIT_FP16 = 1 << 8,
    TRAIT_INTEGER_DOT = 1 << 9,
    TRAIT_IMAGES = 1 << 10,
    TRAIT_AMD_ATTRIBUTES = 1 << 11, // tells its free memory, and gives its L1 as the cache
} device_trait;

// A guard band of at least a page keeps the alignment.
#define LEAST_GUARD_BYTES INT64_C(4096)

// A size that the driver does not tell is 0.
typedef struct {
    int64_t index;                // over all platforms; ABSENT for the host
    uint32_t platform_slot, slot; // where the loader lists the platform, and it the device
    uint32_t type;                // device_type
    uint32_t traits;              // device_trait
    int64_t memory_bytes, max_buffer_bytes, cache_bytes, local_memory_bytes;
    int64_t max_local, max_local_per_dimension[3];
    int64_t compute_units, clock_mhz, address_bits, timer_resolution_ns;
    int64_t guard_bytes;        // at both ends of each buffer
    int64_t part;               // among the platform's devices with this name and bus
    int64_t max_image_sides[2]; // of a two-dimensional one
    int64_t compute_capability; // NVIDIA's, as 90 for 9.0; else 0
    int64_t matrix_sub_group;   // the size that Intel's matrix instructions need; else 0
    char name[256], model[256], platform[128], driver[256], opencl[128],
        bus[32]; // clean, single lines
} device_info;

typedef struct {
    device_info *items;
    size_t count;
} device_list;

void device_list_add(device_list *list, const device_info *device);

device_info device_for_host(void);

// A CPU runtime, or the host itself.
bool device_is_processor(const device_info *device);

// False only for a kind of SVM that the device lacks.
bool device_has_memory(const device_info *device, int64_t kind);

// The cache size to reckon with, which is more than some drivers report.
int64_t device_cache_bytes(const device_info *device);

// The largest size of which the device holds three buffers with room to spare.
int64_t device_roomy_bytes(const device_info *device);

// The size that `large` stands for: well beyond the caches, but no more than the above.
int64_t device_large_bytes(const device_info *device, bool quick);

// The devices of `all` that any of the comma-separated terms in `wishes` asks for, or all of them
// when there is no term. Ends the program, listing the devices, when a term matches none.
device_list devices_select(const device_list *all, const string_list *wishes);
