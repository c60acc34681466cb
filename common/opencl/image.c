#include "opencl/image.h"

static const size_t ORIGIN[3] = {0};

image image_create(scope *s, cl_image_format format, size_t width, size_t height, size_t depth) {
    image made = {.size = {width, height, depth}};
    made.traced = trace_image(scope_trace(s), format, made.size);
    if (!scope_ok(s)) {
        return made;
    }
    const cl_image_desc shape = {
        .image_type = depth > 1 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
        .image_width = width,
        .image_height = height,
        .image_depth = depth,
    };
    cl_int code = CL_SUCCESS;
    made.object = scope_own(
        s, release_memory_object,
        CALL(clCreateImage, s->session->context, CL_MEM_READ_WRITE, &format, &shape, NULL, &code));
    if (code == CL_IMAGE_FORMAT_NOT_SUPPORTED) {
        scope_fail(s, FAILURE_UNSUPPORTED, "the device has no images of this format");
    } else if (code == CL_INVALID_IMAGE_SIZE) {
        scope_fail(s, FAILURE_UNSUPPORTED, "the device has no images of %zu x %zu x %zu pixels",
                   width, height, depth);
    }
    scope_check(s, code, "clCreateImage");
    return made;
}

void image_store(scope *s, const image *to, const buffer *from) {
    trace_image_copy(scope_trace(s), to->traced, to->size, from->traced, true);
    cl_event copied = NULL;
    CHECK(s, clEnqueueCopyBufferToImage, session_queue(s, 0), from->object, to->object,
          (size_t)from->guard_bytes, ORIGIN, to->size, 0, NULL, &copied);
    scope_await(s, &copied);
}

void image_fetch(scope *s, const image *from, const buffer *to) {
    trace_image_copy(scope_trace(s), from->traced, from->size, to->traced, false);
    cl_event copied = NULL;
    CHECK(s, clEnqueueCopyImageToBuffer, session_queue(s, 0), from->object, to->object, ORIGIN,
          from->size, (size_t)to->guard_bytes, 0, NULL, &copied);
    scope_await(s, &copied);
}

void kernel_add_image(scope *s, kernel *k, const image *argument) {
    kernel_add_object(s, k, argument->object, argument->traced);
}

static void release_sampler(scope *s, void *resource) {
    CHECK_ANYWAY(s, clReleaseSampler, resource);
}

void kernel_add_sampler(scope *s, kernel *k, bool normalized, cl_addressing_mode addressing,
                        cl_filter_mode filter) {
    cl_sampler made = NULL;
    if (scope_ok(s)) {
        cl_int code = CL_SUCCESS;
        made = scope_own(
            s, release_sampler,
            CALL(clCreateSampler, s->session->context, normalized, addressing, filter, &code));
        scope_check(s, code, "clCreateSampler");
    }
    kernel_add_object(s, k, made, trace_sampler(scope_trace(s), normalized, addressing, filter));
}
