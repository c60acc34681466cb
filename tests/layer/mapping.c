// `private-copy`: buffers behave as on a discrete GPU. The host's memory changes only on a map or a
// read, and the buffer only on an unmap or a write. Those copies can be damaged like any command.
#include "layer.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BUFFERS = 256 };

// The host's side of a buffer. It keeps its contents between maps, as a driver's does.
typedef struct {
    cl_mem buffer; // NULL in a free slot
    unsigned char *host;
    size_t offset, size; // of the one open mapping
    bool for_writing;
    bool owned; // else `host` is the program's own, under USE_HOST_PTR
} shadow;

static cl_icd_dispatch below;
static shadow shadows[MOST_BUFFERS];

static shadow *shadow_of(cl_mem buffer) {
    for (size_t i = 0; i < MOST_BUFFERS; i++) {
        if (shadows[i].buffer == buffer) {
            return &shadows[i];
        }
    }
    return NULL;
}

static cl_mem create(cl_context context, cl_mem_flags flags, size_t size, void *host,
                     cl_int *code) {
    const occasion at = {"clCreateBuffer", size};
    if (!fires(PRIVATE_COPY, at)) {
        return below.clCreateBuffer(context, flags, size, host, code);
    }
    shadow *const s = shadow_of(NULL);
    unsigned char *const contents = calloc(size, 1);
    if (!s || !contents) {
        abort();
    }
    if (host) {
        memcpy(contents, host, share_to_do(at));
    }
    cl_mem made = below.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, contents, code);
    free(contents);
    if (made) {
        const bool owned = !(flags & CL_MEM_USE_HOST_PTR);
        *s = (shadow){made, owned ? calloc(size, 1) : host, .owned = owned};
    }
    return made;
}

static cl_int release(cl_mem buffer) {
    shadow *const s = shadow_of(buffer);
    if (s) {
        free(s->owned ? s->host : NULL);
        *s = (shadow){0};
    }
    return below.clReleaseMemObject(buffer);
}

static void *map(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                 size_t offset, size_t size, cl_uint waits, const cl_event *wait_list,
                 cl_event *event, cl_int *code) {
    shadow *const s = shadow_of(buffer);
    if (!s) {
        return below.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, waits,
                                        wait_list, event, code);
    }
    s->offset = offset;
    s->size = size;
    s->for_writing = flags != CL_MAP_READ;
    const occasion at = {"clEnqueueMapBuffer", size};
    const size_t share = flags == CL_MAP_WRITE_INVALIDATE_REGION ? 0 : share_to_do(at);
    *code = share == 0 ? enqueue_nothing(queue, event)
                       : below.clEnqueueReadBuffer(queue, buffer, blocking, offset, share,
                                                   s->host + offset, waits, wait_list, event);
    after_command(at, queue, (destination){.host = s->host + offset}, *code);
    return s->host + offset;
}

static cl_int unmap(cl_command_queue queue, cl_mem buffer, void *mapped, cl_uint waits,
                    const cl_event *wait_list, cl_event *event) {
    const shadow *const s = shadow_of(buffer);
    if (!s) {
        return below.clEnqueueUnmapMemObject(queue, buffer, mapped, waits, wait_list, event);
    }
    if (!s->for_writing) {
        return enqueue_nothing(queue, event);
    }
    const occasion at = {"clEnqueueUnmapMemObject", s->size};
    const size_t share = share_to_do(at);
    const cl_int code = share == 0
                            ? enqueue_nothing(queue, event)
                            : below.clEnqueueWriteBuffer(queue, buffer, CL_FALSE, s->offset, share,
                                                         mapped, waits, wait_list, event);
    return after_command(at, queue, (destination){buffer, s->offset}, code);
}

void mapping_install(cl_icd_dispatch *table) {
    below = *table;
    table->clCreateBuffer = create;
    table->clReleaseMemObject = release;
    table->clEnqueueMapBuffer = map;
    table->clEnqueueUnmapMemObject = unmap;
}
