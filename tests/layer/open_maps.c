// What a driver may do with an open mapping. A write to a mapped buffer is undefined, so it goes
// into the ledger, and `strict-maps` refuses it. `wiping-maps` discards what it is told it may.
#include "layer.h"

#include <string.h>

enum { MOST_OPEN = 64 };

static cl_icd_dispatch below;
static cl_mem mapped[MOST_OPEN];

static cl_mem *place_of(cl_mem buffer) {
    for (size_t i = 0; i < MOST_OPEN; i++) {
        if (mapped[i] == buffer) {
            return &mapped[i];
        }
    }
    return NULL;
}

static void replace(cl_mem old, cl_mem new) {
    cl_mem *const place = place_of(old);
    if (place) {
        *place = new;
    }
}

static void *map(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                 size_t offset, size_t size, cl_uint waits, const cl_event *wait_list,
                 cl_event *event, cl_int *code) {
    const occasion at = {"clEnqueueMapBuffer", size};
    void *const memory = below.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size,
                                                  waits, wait_list, event, code);
    fires(STRICT_MAPS, at);
    replace(NULL, memory ? buffer : NULL);
    if (memory && flags == CL_MAP_WRITE_INVALIDATE_REGION && fires(WIPING_MAPS, at)) {
        driver.clFinish(queue);
        memset(memory, 0, size);
    }
    return memory;
}

static cl_int unmap(cl_command_queue queue, cl_mem buffer, void *memory, cl_uint waits,
                    const cl_event *wait_list, cl_event *event) {
    replace(buffer, NULL);
    return below.clEnqueueUnmapMemObject(queue, buffer, memory, waits, wait_list, event);
}

static cl_int release(cl_mem buffer) {
    replace(buffer, NULL);
    return below.clReleaseMemObject(buffer);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *from, cl_uint waits, const cl_event *wait_list,
                           cl_event *event) {
    if (place_of(buffer)) {
        ledger_add("write-to-mapped-buffer", 1);
        if (fires(STRICT_MAPS, (occasion){"clEnqueueWriteBuffer", size})) {
            return CL_INVALID_OPERATION;
        }
    }
    return below.clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, from, waits, wait_list,
                                      event);
}

void open_maps_install(cl_icd_dispatch *table) {
    below = *table;
    table->clEnqueueMapBuffer = map;
    table->clEnqueueUnmapMemObject = unmap;
    table->clReleaseMemObject = release;
    table->clEnqueueWriteBuffer = write_buffer;
}
