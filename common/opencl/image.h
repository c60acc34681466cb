// Images of two or three dimensions. The host never touches one: contents go in and out through a
// buffer, so patterns, poison and checks are those of buffers.
#pragma once

#include "opencl/kernel.h"

typedef struct {
    cl_mem object;  // owned by the scope
    size_t size[3]; // in pixels; a depth of 1 makes it two-dimensional
    variable *traced;
} image;

// An image that kernels may read or write. A format or size that the device lacks skips the point.
image image_create(scope *s, cl_image_format format, size_t width, size_t height, size_t depth);

// Copy every pixel, row after row with no gaps, from or to the start of a buffer that is not SVM.
// Both wait.
void image_store(scope *s, const image *to, const buffer *from);
void image_fetch(scope *s, const image *from, const buffer *to);

// Sets the next argument.
void kernel_add_image(scope *s, kernel *k, const image *argument);
// The same with a new sampler, which the scope owns.
void kernel_add_sampler(scope *s, kernel *k, bool normalized, cl_addressing_mode addressing,
                        cl_filter_mode filter);
