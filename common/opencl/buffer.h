// Buffers of every memory kind behind one type, each with a guard band at both ends, and the
// commands that work on them. Offsets count from the end of the first guard band.
#pragma once

#include "opencl/scope.h"
#include "patterns/pattern.h"

struct buffer {
    memory_kind kind;
    int64_t bytes;         // without the guard bands
    int64_t guard_bytes;   // of each
    cl_mem object;         // NULL for pageable memory and SVM
    unsigned char *memory; // start of the first guard band, for host memory and SVM
    void *mapped;          // the open mapping, if any
    uint64_t contents;     // pattern_identity of an input, else 0
    variable *traced;      // in a rehearsal
    bool in_use, is_spared;
    buffer *next;
};

typedef struct {
    buffer *buffer;
    int64_t offset, bytes;
} span;

// A buffer for as long as the scope lasts, perhaps one that an earlier point left. Its `contents`
// is set if it holds `wanted` (optional) already; a new COPY_HOST_PTR buffer is made from that.
// Never NULL, even on failure.
buffer *buffer_acquire(scope *s, memory_kind kind, int64_t bytes, const pattern *wanted);
void buffers_release_idle(scope *s);
// Until the next call, those of its present buffers that have over `bytes` are not released.
void buffers_spare(session *on, int64_t bytes);

// A buffer that the caller must destroy.
buffer *buffer_create(scope *s, memory_kind kind, int64_t bytes, const pattern *wanted);
void buffer_destroy(scope *s, buffer *b);

// Only clCreateBuffer and clReleaseMemObject, for a buffer whose kind and sizes the caller has set.
// ALLOC_HOST_PTR does not use the host's memory.
void buffer_create_object(scope *s, buffer *b, span host);
void buffer_release_object(scope *s, buffer *b);

// The address of byte 0 of a pageable or pinned buffer.
unsigned char *buffer_memory(const buffer *b);

// ---- Commands. None blocks; each hands over its event.

span whole(buffer *b);
region traced_region(span range);

// A sub-buffer of just those bytes, which the scope owns. An offset that the device refuses is a
// skip.
buffer *buffer_part(scope *s, span range);

// The same bytes as part of a sub-buffer that starts within a page of them, for as long as the
// scope lasts.
span span_in_sub_buffer(scope *s, span range);

// A write or a read, by which of the two is on the host.
void enqueue_transfer(scope *s, size_t queue, span from, span to, cl_event *event);
// The same with any memory, and so with no rehearsal. The memory must outlast the scope: after a
// failed wait, the command may still run.
void enqueue_write(scope *s, size_t queue, span to, const void *from, cl_event *event);
void enqueue_read(scope *s, size_t queue, span from, void *to, cl_event *event);
void enqueue_copy(scope *s, span from, span to, cl_event *event);
void enqueue_fill(scope *s, span to, const void *cycle, size_t cycle_bytes, cl_event *event);
// Sets buffer->mapped, which is valid once the event has ended.
void enqueue_map(scope *s, span range, cl_map_flags flags, cl_event *event);
void enqueue_unmap(scope *s, buffer *b, cl_event *event);

// Map or unmap, and wait. Unmapping what is not mapped does nothing; it is tried after a failure.
void *buffer_map(scope *s, span range, cl_map_flags flags);
void buffer_unmap(scope *s, buffer *b);

// The first `bytes` bytes of the open mapping, as pageable memory with no guard bands.
buffer buffer_mapping(const buffer *b, int64_t bytes);
