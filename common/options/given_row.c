#include "options/given_row.h"

#include <inttypes.h>
#include <string.h>

#include "formats/reader.h"
#include "record/outcome.h"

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
        .matrix_sub_group = !strstr(row->platform, "Intel") ? 0
                            : strstr(row->device, "Arc(TM) A") ||
                                    strstr(row->device, "Arc(TM) Pro A") ||
                                    strstr(row->device, "Flex")
                                ? 8
                                : 16,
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

static void take_row(const result *row, void *context) {
    given_row *const out = context;
    if (out->count++ > 0) {
        return;
    }
    out->device = device_of_row(row);
    if (status_is_failure(row->status)) {
        char detail[DETAIL_BYTES];
        copy_line(detail, sizeof detail, row->detail);
        text_add(&out->failure, *detail ? detail : STATUS_NAMES[row->status]);
    }
    text_add(&out->params, row->params);
}

void given_row_read(given_row *out, const char *path) {
    text problem = {0};
    if (!results_read(path, "device", take_row, out, &problem)) {
        die(EXIT_BAD_INPUT, "%s", text_string(&problem));
    }
    if (out->count != 1) {
        die(EXIT_BAD_INPUT, "--row takes a file of one row, and %s has %" PRId64, path, out->count);
    }
}

void given_row_free(given_row *self) {
    text_free(&self->failure);
    text_free(&self->params);
}
