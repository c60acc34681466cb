#include "opencl/buffer.h"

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
            scope_fail(s, STATUS_ERROR, "clSVMAlloc failed for %s", readable_bytes(bytes).s);
        }
        return b;
    }
    if (kind == MEMORY_PAGEABLE || kind == MEMORY_USE_HOST_PTR || kind == MEMORY_COPY_HOST_PTR) {
        b->memory = os_map_memory(total_bytes(b));
        if (!b->memory) {
            scope_fail(s, STATUS_SKIPPED, "the host refused %s of memory", readable_bytes(bytes).s);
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
        if (b->in_use) {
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
