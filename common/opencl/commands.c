#include "opencl/buffer.h"

span whole(buffer *b) {
    return (span){b, 0, b->bytes};
}

region traced_region(span range) {
    return (region){range.buffer->traced, range.offset, range.bytes};
}

static size_t start_of(span range) {
    return (size_t)(range.offset + range.buffer->guard_bytes);
}

static void *svm_address(span range) {
    return range.buffer->memory + start_of(range);
}

span span_in_sub_buffer(scope *s, span range) {
    if (memory_is_svm(range.buffer->kind)) {
        return range; // SVM is addressed by pointer
    }
    const size_t skipped = start_of(range) % (size_t)s->session->device->guard_bytes;
    const span aligned = {range.buffer, range.offset - (int64_t)skipped,
                          range.bytes + (int64_t)skipped};
    buffer *const part = scope_own(s, release_allocation, allocate(1, sizeof *part));
    *part = (buffer){.kind = range.buffer->kind,
                     .bytes = aligned.bytes,
                     .traced = trace_sub_buffer(scope_trace(s), traced_region(aligned))};
    if (scope_ok(s)) {
        const cl_buffer_region bounds = {start_of(aligned), (size_t)aligned.bytes};
        cl_int code = CL_SUCCESS;
        part->object = scope_own(s, release_memory_object,
                                 CALL(clCreateSubBuffer, range.buffer->object, 0,
                                      CL_BUFFER_CREATE_TYPE_REGION, &bounds, &code));
        scope_check(s, code, "clCreateSubBuffer");
    }
    return (span){part, (int64_t)skipped, range.bytes};
}

void enqueue_write(scope *s, size_t queue, span to, const void *from, cl_event *event) {
    trace_refuse(scope_trace(s), "enqueue_write");
    cl_command_queue q = session_queue(s, queue);
    const size_t bytes = (size_t)to.bytes;
    if (to.buffer->object) {
        CHECK(s, clEnqueueWriteBuffer, q, to.buffer->object, CL_FALSE, start_of(to), bytes, from, 0,
              NULL, event);
    } else {
        CHECK(s, clEnqueueSVMMemcpy, q, CL_FALSE, svm_address(to), from, bytes, 0, NULL, event);
    }
}

void enqueue_read(scope *s, size_t queue, span from, void *to, cl_event *event) {
    trace_refuse(scope_trace(s), "enqueue_read");
    cl_command_queue q = session_queue(s, queue);
    const size_t bytes = (size_t)from.bytes;
    if (from.buffer->object) {
        CHECK(s, clEnqueueReadBuffer, q, from.buffer->object, CL_FALSE, start_of(from), bytes, to,
              0, NULL, event);
    } else {
        CHECK(s, clEnqueueSVMMemcpy, q, CL_FALSE, to, svm_address(from), bytes, 0, NULL, event);
    }
}

void enqueue_transfer(scope *s, size_t queue, span from, span to, cl_event *event) {
    trace_move(scope_trace(s), queue, traced_region(from), traced_region(to));
    if (scope_ok(s) && memory_is_host_side(from.buffer->kind)) {
        enqueue_write(s, queue, to, buffer_memory(from.buffer) + from.offset, event);
    } else if (scope_ok(s)) {
        enqueue_read(s, queue, from, buffer_memory(to.buffer) + to.offset, event);
    }
}

void enqueue_copy(scope *s, span from, span to, cl_event *event) {
    trace_move(scope_trace(s), 0, traced_region(from), traced_region(to));
    cl_command_queue q = session_queue(s, 0);
    const size_t bytes = (size_t)from.bytes;
    if (to.buffer->object) {
        CHECK(s, clEnqueueCopyBuffer, q, from.buffer->object, to.buffer->object, start_of(from),
              start_of(to), bytes, 0, NULL, event);
    } else {
        CHECK(s, clEnqueueSVMMemcpy, q, CL_FALSE, svm_address(to), svm_address(from), bytes, 0,
              NULL, event);
    }
}

void enqueue_fill(scope *s, span to, const void *cycle, size_t cycle_bytes, cl_event *event) {
    trace_fill(scope_trace(s), traced_region(to), cycle, cycle_bytes);
    cl_command_queue q = session_queue(s, 0);
    const size_t bytes = (size_t)to.bytes;
    if (to.buffer->object) {
        CHECK(s, clEnqueueFillBuffer, q, to.buffer->object, cycle, cycle_bytes, start_of(to), bytes,
              0, NULL, event);
    } else {
        CHECK(s, clEnqueueSVMMemFill, q, svm_address(to), cycle, cycle_bytes, bytes, 0, NULL,
              event);
    }
}

void enqueue_map(scope *s, span range, cl_map_flags flags, cl_event *event) {
    trace_map(scope_trace(s), traced_region(range), flags);
    cl_command_queue q = session_queue(s, 0);
    buffer *const b = range.buffer;
    const size_t bytes = (size_t)range.bytes;
    if (!b->object) {
        if (CHECK(s, clEnqueueSVMMap, q, CL_FALSE, flags, svm_address(range), bytes, 0, NULL,
                  event)) {
            b->mapped = svm_address(range);
        }
    } else if (scope_ok(s)) {
        cl_int code = CL_SUCCESS;
        b->mapped = CALL(clEnqueueMapBuffer, q, b->object, CL_FALSE, flags, start_of(range), bytes,
                         0, NULL, event, &code);
        if (scope_check(s, code, "clEnqueueMapBuffer") && !b->mapped) {
            scope_fail(s, STATUS_ERROR, "clEnqueueMapBuffer returned no pointer and no error");
        }
    }
}

void enqueue_unmap(scope *s, buffer *b, cl_event *event) {
    trace_unmap(scope_trace(s), b->traced);
    cl_command_queue q = s->session->queues[0];
    if (b->mapped && b->object) {
        CHECK_ANYWAY(s, clEnqueueUnmapMemObject, q, b->object, b->mapped, 0, NULL, event);
    } else if (b->mapped) {
        CHECK_ANYWAY(s, clEnqueueSVMUnmap, q, b->mapped, 0, NULL, event);
    }
    b->mapped = NULL;
}

void *buffer_map(scope *s, span range, cl_map_flags flags) {
    cl_event event = NULL;
    enqueue_map(s, range, flags, &event);
    scope_await(s, &event);
    return scope_ok(s) ? range.buffer->mapped : NULL;
}

void buffer_unmap(scope *s, buffer *b) {
    cl_event event = NULL;
    enqueue_unmap(s, b, &event);
    scope_await(s, &event);
}

buffer buffer_mapping(const buffer *b, int64_t bytes) {
    return (buffer){MEMORY_PAGEABLE, bytes, .memory = b->mapped,
                    .traced = b->traced ? b->traced->mapping : NULL};
}
