#include "opencl/buffer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/units.h"
#include "os/os.h"

static size_t total_bytes(const buffer *b) {
    return (size_t)(b->bytes + 2 * b->guard_bytes);
}

static cl_mem_flags memory_flag(memory_kind kind) {
    switch (kind) {
    case MEMORY_USE_HOST_PTR:
        return CL_MEM_USE_HOST_PTR;
    case MEMORY_COPY_HOST_PTR:
        return CL_MEM_COPY_HOST_PTR;
    case MEMORY_PINNED:
    case MEMORY_ALLOC_HOST_PTR:
        return CL_MEM_ALLOC_HOST_PTR;
    case MEMORY_SVM_FINE:
        return CL_MEM_SVM_FINE_GRAIN_BUFFER;
    default:
        return 0;
    }
}

static void create_on(scope *s, buffer *b, void *host_pointer) {
    if (scope_ok(s)) {
        cl_int code = CL_SUCCESS;
        b->object =
            CALL(clCreateBuffer, s->session->context, CL_MEM_READ_WRITE | memory_flag(b->kind),
                 total_bytes(b), host_pointer, &code);
        s->out_of_memory = code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY;
        scope_check(s, code, "clCreateBuffer");
    }
}

void buffer_create_object(scope *s, buffer *b, span host) {
    b->traced = trace_bare_buffer(scope_trace(s), b->kind, traced_region(host));
    create_on(s, b,
              b->kind == MEMORY_ALLOC_HOST_PTR || !scope_ok(s)
                  ? NULL
                  : buffer_memory(host.buffer) + host.offset);
}

void buffer_release_object(scope *s, buffer *b) {
    buffer_unmap(s, b);
    if (b->object) {
        release_memory_object(s, b->object);
    }
    b->object = NULL;
}

static void create_object(scope *s, buffer *b, const pattern *wanted) {
    if (b->kind == MEMORY_COPY_HOST_PTR && wanted) {
        pattern_write(wanted, 0, b->bytes, buffer_memory(b));
    }
    create_on(s, b, b->memory);
    if (b->kind == MEMORY_COPY_HOST_PTR) {
        os_unmap_memory(b->memory, total_bytes(b));
        b->memory = NULL;
    } else if (b->kind == MEMORY_PINNED) {
        // OpenCL's way to pinned memory: map an ALLOC_HOST_PTR buffer, and use only the pointer.
        const span all = {b, -b->guard_bytes, (int64_t)total_bytes(b)};
        b->memory = buffer_map(s, all, CL_MAP_READ | CL_MAP_WRITE);
    }
}

buffer *buffer_create(scope *s, memory_kind kind, int64_t bytes, const pattern *wanted) {
    buffer *const b = allocate(1, sizeof *b);
    *b = (buffer){.kind = kind, .bytes = bytes, .guard_bytes = s->session->device->guard_bytes};
    b->contents = kind == MEMORY_COPY_HOST_PTR && wanted ? pattern_identity(wanted) : 0;
    b->traced = trace_buffer(scope_trace(s), kind, bytes, wanted);
    if (!scope_ok(s)) {
        return b;
    }
    if (memory_is_svm(kind)) {
        b->memory = CALL(clSVMAlloc, s->session->context, CL_MEM_READ_WRITE | memory_flag(kind),
                         total_bytes(b), 0);
        if (!b->memory) {
            scope_fail(s, FAILURE_CALL, "clSVMAlloc failed for %s", readable_bytes(bytes).s);
        }
        return b;
    }
    if (kind == MEMORY_PAGEABLE || kind == MEMORY_USE_HOST_PTR || kind == MEMORY_COPY_HOST_PTR) {
        b->memory = os_map_memory(total_bytes(b));
        if (!b->memory) {
            scope_fail(s, FAILURE_NO_MEMORY, "the host refused %s of memory",
                       readable_bytes(bytes).s);
        }
    }
    if (scope_ok(s) && kind != MEMORY_PAGEABLE) {
        create_object(s, b, wanted);
    }
    return b;
}

void buffer_destroy(scope *s, buffer *b) {
    if (!b) {
        return;
    }
    buffer_release_object(s, b);
    if (b->memory && memory_is_svm(b->kind)) {
        call_begins("clSVMFree");
        clSVMFree(s->session->context, b->memory);
        latest_call->returned = true;
    } else if (b->memory && b->kind != MEMORY_PINNED) {
        os_unmap_memory(b->memory, total_bytes(b));
    }
    free(b);
}

unsigned char *buffer_memory(const buffer *b) {
    return b->memory ? b->memory + b->guard_bytes : NULL;
}

void buffers_release_idle(scope *s) {
    for (buffer **link = &s->session->buffers; *link;) {
        buffer *const b = *link;
        if (b->in_use || b->is_spared) {
            link = &b->next;
        } else {
            *link = b->next;
            buffer_destroy(s, b);
        }
    }
}

static void give_back(scope *s, void *resource) {
    buffer *const b = resource;
    if (b->kind != MEMORY_PINNED) {
        buffer_unmap(s, b);
    }
    b->in_use = false;
}

void buffers_spare(session *on, int64_t bytes) {
    for (buffer *b = on->buffers; b; b = b->next) {
        b->is_spared = b->bytes > bytes;
    }
}

buffer *buffer_acquire(scope *s, memory_kind kind, int64_t bytes, const pattern *wanted) {
    const uint64_t contents = wanted ? pattern_identity(wanted) : 0;
    buffer *best = NULL;
    for (buffer *b = s->session->buffers; b; b = b->next) {
        // Short of the wanted contents, take one that holds no other input.
        if (!b->in_use && b->kind == kind && b->bytes == bytes &&
            (kind != MEMORY_COPY_HOST_PTR || !wanted || b->contents == contents) &&
            (!best || b->contents == contents || (best->contents != contents && !b->contents))) {
            best = b;
        }
    }
    if (!best) {
        buffers_release_idle(s); // so that a point never needs more than its own buffers
        best = buffer_create(s, kind, bytes, wanted);
        best->next = s->session->buffers;
        s->session->buffers = best;
    }
    best->in_use = true;
    best->contents = best->contents == contents ? contents : 0;
    return scope_own(s, give_back, best);
}

// ---- Commands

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

buffer *buffer_part(scope *s, span range) {
    buffer *const part = scope_own(s, release_allocation, allocate(1, sizeof *part));
    *part = (buffer){.kind = range.buffer->kind,
                     .bytes = range.bytes,
                     .traced = trace_sub_buffer(scope_trace(s), traced_region(range))};
    if (scope_ok(s)) {
        const cl_buffer_region bounds = {start_of(range), (size_t)range.bytes};
        cl_int code = CL_SUCCESS;
        part->object = scope_own(s, release_memory_object,
                                 CALL(clCreateSubBuffer, range.buffer->object, 0,
                                      CL_BUFFER_CREATE_TYPE_REGION, &bounds, &code));
        if (code == CL_MISALIGNED_SUB_BUFFER_OFFSET && range.offset > 0) {
            scope_fail(s, FAILURE_UNSUPPORTED,
                       "the device cannot start a sub-buffer at offset %" PRId64, range.offset);
        }
        scope_check(s, code, "clCreateSubBuffer");
    }
    return part;
}

span span_in_sub_buffer(scope *s, span range) {
    if (memory_is_svm(range.buffer->kind)) {
        return range; // SVM is addressed by pointer
    }
    const int64_t skipped = (int64_t)start_of(range) % s->session->device->guard_bytes;
    const span aligned = {range.buffer, range.offset - skipped, range.bytes + skipped};
    return (span){buffer_part(s, aligned), skipped, range.bytes};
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
            scope_fail(s, FAILURE_CALL, "clEnqueueMapBuffer returned no pointer and no error");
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
