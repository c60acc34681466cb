// Building kernels, which the session caches, and launching them.
#pragma once

#include "opencl/buffer.h"

typedef struct {
    cl_uint dimensions;
    size_t global[3];
    size_t local[3]; // all 0 for the driver's choice
    size_t offset[3];
} work_shape;

typedef struct {
    cl_kernel handle;   // owned by the scope
    cl_program program; // owned by the session
    work_shape shape;
    cl_uint arguments; // set so far
    size_t group_limit;
    bool falls_back; // as its cached_program does
    variable *traced, *traced_program;
} kernel;

// Builds `source` with `options`, or finds it built. A failed build shows its whole log, and a
// work-group too large for this kernel skips the point.
kernel kernel_build(scope *s, const char *source, const char *options, const char *name,
                    work_shape shape);

// Only the building, for a later kernel_build to find.
void program_build(scope *s, const char *source, const char *options);

// Another kernel of the program that `k` came from. Its handle is NULL if there is none such.
kernel kernel_beside(scope *s, const kernel *k, const char *name, work_shape shape);

// Each sets the next argument. A buffer's pointer is to its first guard band.
void kernel_add_value(scope *s, kernel *k, const void *value, size_t bytes);
void kernel_add_buffer(scope *s, kernel *k, const buffer *b);
void kernel_add_object(scope *s, kernel *k, const void *handle, variable *traced);
// A pattern's first word, which may be another in each run.
void kernel_add_word(scope *s, kernel *k, const pattern *word);

// `event` may be NULL.
void kernel_launch(scope *s, const kernel *k, cl_event *event);
