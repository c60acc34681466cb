// Commands that report success and do too little, or damage a byte.
#include "layer.h"

#include <stdint.h>
#include <string.h>

enum { MOST_ARGUMENTS = 16 };

static cl_icd_dispatch below;

// What may be a buffer among the arguments of the latest kernels.
static cl_mem *argument_of(cl_kernel kernel, size_t index) {
    static struct {
        cl_kernel kernel;
        cl_mem arguments[MOST_ARGUMENTS];
    } known[16];
    static size_t count;
    size_t at = 0;
    while (at < COUNT_OF(known) && known[at].kernel != kernel) {
        at++;
    }
    at = at < COUNT_OF(known) ? at : count++ % COUNT_OF(known);
    known[at].kernel = kernel;
    return &known[at].arguments[index % MOST_ARGUMENTS];
}

size_t share_to_do(occasion at) {
    return fires(DROP, at) ? 0 : fires(SHORTEN, at) ? at.size / 2 : at.size;
}

cl_int enqueue_nothing(cl_command_queue queue, cl_event *event) {
    return driver.clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
}

static void flip_bit(cl_command_queue queue, destination to, const rule *r) {
    const ptrdiff_t at = (ptrdiff_t)to.offset + (ptrdiff_t)r->number;
    unsigned char byte = 0;
    driver.clFinish(queue);
    if (to.buffer) {
        driver.clEnqueueReadBuffer(queue, to.buffer, CL_TRUE, (size_t)at, 1, &byte, 0, NULL, NULL);
        byte ^= 1;
        driver.clEnqueueWriteBuffer(queue, to.buffer, CL_TRUE, (size_t)at, 1, &byte, 0, NULL, NULL);
    } else if (to.host) {
        ((unsigned char *)to.host)[at] ^= 1;
    }
}

cl_int after_command(occasion at, cl_command_queue queue, destination to, cl_int code) {
    const rule *const r = code == CL_SUCCESS ? fires(FLIP, at) : NULL;
    if (r) {
        flip_bit(queue, at.kernel ? (destination){*argument_of(at.kernel, (size_t)r->arg)} : to, r);
    }
    return code;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    if (index < MOST_ARGUMENTS && size == sizeof(cl_mem) && value) {
        memcpy(argument_of(kernel, index), value, size);
    }
    return below.clSetKernelArg(kernel, index, size, value);
}

cl_event user_event(cl_command_queue queue) {
    cl_context context = NULL;
    driver.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    return driver.clCreateUserEvent(context, NULL);
}

cl_int enqueue_failure(cl_command_queue queue, cl_event *event) {
    *event = user_event(queue);
    return driver.clSetUserEventStatus(*event, CL_OUT_OF_RESOURCES);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *origin, const size_t *global, const size_t *local, cl_uint waits,
                     const cl_event *wait_list, cl_event *event) {
    const occasion at = {"clEnqueueNDRangeKernel", global[0], kernel};
    if (event && fires(ABORT, at)) {
        return enqueue_failure(queue, event);
    }
    size_t items[3] = {0};
    memcpy(items, global, MIN(dimensions, 3) * sizeof *items);
    if (dimensions == 1 && local && global[0] >= 3 * local[0] && fires(DROP_GROUP, at)) {
        const size_t first = global[0] / local[0] / 2 * local[0];
        const size_t rest = first + local[0];
        below.clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &first, local, 0, NULL, NULL);
        return below.clEnqueueNDRangeKernel(queue, kernel, 1, &rest, &(size_t){global[0] - rest},
                                            local, waits, wait_list, event);
    }
    items[0] = share_to_do(at);
    if (items[0] == global[0] && fires(REPEAT, at)) {
        below.clEnqueueNDRangeKernel(queue, kernel, dimensions, origin, global, local, 0, NULL,
                                     NULL);
    }
    items[0] -= local && items[0] < global[0] ? items[0] % local[0] : 0;
    const cl_int code = items[0] == 0
                            ? enqueue_nothing(queue, event)
                            : below.clEnqueueNDRangeKernel(queue, kernel, dimensions, origin, items,
                                                           local, waits, wait_list, event);
    return after_command(at, queue, (destination){0}, code);
}

// After a failed wait the command may still run, when the caller's frame is long gone. The harm is
// a matter of timing, so the ledger gets the cause.
static void note_stack_memory(cl_bool blocking, const void *host) {
    const uintptr_t CALLERS_FRAMES = 1 << 20;
    if (!blocking && (uintptr_t)host - (uintptr_t)__builtin_frame_address(0) < CALLERS_FRAMES) {
        ledger_add("stack-memory-in-flight", 1);
    }
}

// The body of a command that moves `size` bytes to `to`. Its arguments use `share` for the size.
#define MOVE(name, to, ...)                                                                        \
    const occasion at = {#name, size};                                                             \
    const size_t share = share_to_do(at);                                                          \
    if (share == size && fires(REPEAT, at)) {                                                      \
        below.name(queue, __VA_ARGS__, 0, NULL, NULL);                                             \
    }                                                                                              \
    return after_command(at, queue, to,                                                            \
                         share == 0 ? enqueue_nothing(queue, event)                                \
                                    : below.name(queue, __VA_ARGS__, waits, wait_list, event))

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *from, cl_uint waits, const cl_event *wait_list,
                           cl_event *event) {
    const destination to = {buffer, offset};
    note_stack_memory(blocking, from);
    MOVE(clEnqueueWriteBuffer, to, buffer, blocking, offset, share, from);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *into, cl_uint waits, const cl_event *wait_list,
                          cl_event *event) {
    const rule *const rot = fires(ROT, (occasion){"clEnqueueReadBuffer", size});
    if (rot) {
        flip_bit(queue, (destination){buffer, offset}, rot);
    }
    const destination to = {.host = into};
    note_stack_memory(blocking, into);
    MOVE(clEnqueueReadBuffer, to, buffer, blocking, offset, share, into);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem buffer, size_t from_offset,
                          size_t offset, size_t size, cl_uint waits, const cl_event *wait_list,
                          cl_event *event) {
    const destination to = {buffer, offset};
    MOVE(clEnqueueCopyBuffer, to, from, buffer, from_offset, offset, share);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                          size_t pattern_size, size_t offset, size_t size, cl_uint waits,
                          const cl_event *wait_list, cl_event *event) {
    if ((offset | size) % 4 != 0 && fires(WHOLE_WORDS, (occasion){"clEnqueueFillBuffer", size})) {
        size = (offset + size) / 4 * 4 - (offset + 3) / 4 * 4;
        offset = (offset + 3) / 4 * 4;
    }
    const destination to = {buffer, offset};
    MOVE(clEnqueueFillBuffer, to, buffer, pattern, pattern_size, offset, share);
}

static cl_int copy_svm(cl_command_queue queue, cl_bool blocking, void *into, const void *from,
                       size_t size, cl_uint waits, const cl_event *wait_list, cl_event *event) {
    const destination to = {.host = into};
    note_stack_memory(blocking, from);
    note_stack_memory(blocking, into);
    MOVE(clEnqueueSVMMemcpy, to, blocking, into, from, share);
}

static cl_int fill_svm(cl_command_queue queue, void *into, const void *pattern, size_t pattern_size,
                       size_t size, cl_uint waits, const cl_event *wait_list, cl_event *event) {
    const destination to = {.host = into};
    MOVE(clEnqueueSVMMemFill, to, into, pattern, pattern_size, share);
}

void commands_install(cl_icd_dispatch *table) {
    below = *table;
    table->clSetKernelArg = set_argument;
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueCopyBuffer = copy_buffer;
    table->clEnqueueFillBuffer = fill_buffer;
    table->clEnqueueSVMMemcpy = copy_svm;
    table->clEnqueueSVMMemFill = fill_svm;
}
