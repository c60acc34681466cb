// Records the making of buffers, contents, kernels and commands. With no trace, these do nothing
// and return NULL.
#pragma once

#include <CL/cl.h>

#include "device/memory.h"
#include "trace/trace.h"

// Bytes of a variable, counted from the end of its first guard band, if it has any.
typedef struct {
    variable *in;
    int64_t offset, bytes;
} region;

// ---- Buffers, images and kernels (objects.c)

// A buffer between guard bands. A COPY_HOST_PTR one is made from `contents`, if that is not NULL.
variable *trace_buffer(trace *self, memory_kind kind, int64_t bytes, const pattern *contents);
// One without, on the host's memory unless it is ALLOC_HOST_PTR.
variable *trace_bare_buffer(trace *self, memory_kind kind, region host);
variable *trace_sub_buffer(trace *self, region part);
variable *trace_image(trace *self, cl_image_format format, const size_t size[3]);
variable *trace_sampler(trace *self, bool normalized, cl_addressing_mode addressing,
                        cl_filter_mode filter);

variable *trace_build(trace *self, const char *source, const char *options);
// It is left out of the program unless it is used.
variable *trace_kernel(trace *self, variable *program, const char *name);
// `value` is NULL for local memory.
void trace_value_argument(trace *self, variable *kernel, cl_uint index, const void *value,
                          size_t bytes);
void trace_word_argument(trace *self, variable *kernel, cl_uint index, const pattern *word);
void trace_argument(trace *self, variable *kernel, cl_uint index, variable *argument);

// Ends a block of the program: unmaps what was mapped, and releases what was made, in the parts
// from `first` to the current one.
void trace_end_block(trace *self, trace_part first);

// ---- Commands (commands.c). None blocks.

void trace_launch(trace *self, variable *kernel, cl_uint dimensions, const size_t *offset,
                  const size_t *global, const size_t *local, bool has_event);
// A write, a read or a copy, by where the two sides are.
void trace_move(trace *self, size_t queue, region from, region to);
void trace_fill(trace *self, region to, const void *cycle, size_t cycle_bytes);
void trace_image_copy(trace *self, variable *image, const size_t size[3], variable *buffer,
                      bool to_image);
// Sets the variable's `mapping`.
void trace_map(trace *self, region range, cl_map_flags flags);
void trace_unmap(trace *self, variable *buffer);
void trace_flush(trace *self, size_t queue);
// Waits for all commands so far.
void trace_await(trace *self);

// ---- Contents (contents.c). Each waits. They reach a device in one piece, from pageable memory.

void trace_store(trace *self, region to, const pattern *data);
void trace_check(trace *self, region found, const pattern *expected, const char *what);

// The same for an output, with the rest of its buffer, which must stay as the poisoning left it.
void trace_poison_output(trace *self, region output, uint8_t poison);
void trace_check_output(trace *self, region output, const pattern *expected, const char *what,
                        bool by_mapping);

// Brings the region to the host, and returns where it then is.
region trace_fetch(trace *self, region from);

// A copy by the host. To or from a device, it goes through `slots` pieces of pinned memory.
void trace_relay(trace *self, region from, region to, int64_t piece_bytes, int64_t slots);

// Reads a word into `learned`, for patterns to use.
void trace_learn(trace *self, region word);
