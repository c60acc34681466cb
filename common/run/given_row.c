#include "run/given_row.h"

#include <inttypes.h>
#include <string.h>

#include "formats/reader.h"

// A row does not list the device's limits and features, but it shows that its point was within
// them.
static device_info device_of_row(const result *row) {
    device_info device = {
        .type = DEVICE_OTHER,
        .traits = TRAIT_SVM_COARSE | TRAIT_SVM_FINE | TRAIT_ROUNDS_TO_NEAREST | TRAIT_INT64 |
                  TRAIT_FP64 | TRAIT_FP16 | TRAIT_INTEGER_DOT | TRAIT_IMAGES,
        .cache_bytes = MAX(row->cache_bytes, 0),
        .local_memory_bytes = GIB,
        .compute_units = MIN(MAX(row->compute_units, 1), MIB),
        .address_bits = 64,
        .guard_bytes = LEAST_GUARD_BYTES,
        .max_image_sides = {GIB, GIB},
        .compute_capability = strstr(row->platform, "NVIDIA") ? 90 : 0,
    };
    for (device_type type = 0; type < DEVICE_HOST; type++) {
        device.type = strcmp(row->device_type, DEVICE_TYPE_NAMES[type]) == 0 ? type : device.type;
    }
    device.max_local = MAX(MIN(row->local_size, MIB), device.type == DEVICE_CPU ? 4096 : 1024);
    for (size_t i = 0; i < COUNT_OF(device.max_local_per_dimension); i++) {
        device.max_local_per_dimension[i] = device.max_local;
    }
    copy_line(device.name, sizeof device.name, row->device);
    copy_line(device.platform, sizeof device.platform, row->platform);
    copy_line(device.driver, sizeof device.driver, row->driver);
    copy_line(device.opencl, sizeof device.opencl, row->opencl);
    return device;
}

typedef struct {
    int64_t rows;
    device_info device;
    text *failure;
} row_reading;

static void take_row(const result *row, void *context) {
    row_reading *const reading = context;
    if (reading->rows++ == 0) {
        reading->device = device_of_row(row);
        if (status_is_failure(row->status)) {
            text_add(reading->failure, *row->detail ? row->detail : STATUS_NAMES[row->status]);
        }
    }
}

device_info given_row_read(const char *path, text *failure) {
    row_reading reading = {.failure = failure};
    text problem = {0};
    if (!results_read(path, "device", take_row, &reading, &problem)) {
        die(EXIT_BAD_INPUT, "%s", text_string(&problem));
    }
    if (reading.rows != 1) {
        die(EXIT_BAD_INPUT, "--row takes a file of one row, and %s has %" PRId64, path,
            reading.rows);
    }
    return reading.device;
}
