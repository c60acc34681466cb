#include "library/memory.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    cl_channel_type channel;
    const char *spelled;
} CHANNELS[] = {
    {CL_SNORM_INT8, "normimage:char"},   {CL_SNORM_INT16, "normimage:short"},
    {CL_UNORM_INT8, "normimage:uchar"},  {CL_UNORM_INT16, "normimage:ushort"},
    {CL_SIGNED_INT8, "image:char"},      {CL_SIGNED_INT16, "image:short"},
    {CL_SIGNED_INT32, "image:int"},      {CL_UNSIGNED_INT8, "image:uchar"},
    {CL_UNSIGNED_INT16, "image:ushort"}, {CL_UNSIGNED_INT32, "image:uint"},
    {CL_HALF_FLOAT, "image:half"},       {CL_FLOAT, "image:float"},
};

// A kernel sees a BGRA image as it sees an RGBA one, so it is recorded as that.
static bool is_bgra(const cl_image_format *format) {
    return format->image_channel_order == CL_BGRA;
}

static const char *describe_image(memory_note *out, cl_mem image) {
    cl_image_format format = {0};
    size_t sides[3] = {0};
    size_t pixel_bytes = 0;
    if (!QUERY(clGetImageInfo, image, CL_IMAGE_FORMAT, &format) ||
        !QUERY(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE, &pixel_bytes) ||
        !QUERY(clGetImageInfo, image, CL_IMAGE_WIDTH, &sides[0]) ||
        !QUERY(clGetImageInfo, image, CL_IMAGE_HEIGHT, &sides[1]) ||
        !QUERY(clGetImageInfo, image, CL_IMAGE_DEPTH, &sides[2])) {
        return "the driver does not describe one of its images";
    }
    const cl_channel_order order = format.image_channel_order;
    const char *const lanes = order == CL_R                          ? ""
                              : order == CL_RG                       ? "2"
                              : order == CL_RGBA || is_bgra(&format) ? "4"
                                                                     : NULL;
    for (size_t i = 0; lanes && i < COUNT_OF(CHANNELS); i++) {
        if (CHANNELS[i].channel == format.image_channel_data_type) {
            snprintf(out->pixel, sizeof out->pixel, "%s%s", CHANNELS[i].spelled, lanes);
        }
    }
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        out->sides[i] = (int64_t)sides[i];
    }
    out->bytes = (int64_t)(pixel_bytes * sides[0] * sides[1] * MAX(sides[2], 1));
    return *out->pixel ? NULL
                       : "an image has packed pixels, or other channels than R, RG, RGBA and BGRA";
}

const char *memory_describe(memory_note *out, cl_mem memory) {
    cl_mem_object_type type = 0;
    cl_mem_flags flags = 0;
    cl_mem parent = NULL;
    size_t offset = 0;
    size_t bytes = 0;
    if (!QUERY(clGetMemObjectInfo, memory, CL_MEM_TYPE, &type) ||
        !QUERY(clGetMemObjectInfo, memory, CL_MEM_FLAGS, &flags) ||
        !QUERY(clGetMemObjectInfo, memory, CL_MEM_SIZE, &bytes) ||
        !QUERY(clGetMemObjectInfo, memory, CL_MEM_OFFSET, &offset) ||
        !QUERY(clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT, &parent)) {
        return "the driver does not describe one of its buffers";
    }
    *out = (memory_note){.root = (uintptr_t)(parent ? parent : memory),
                         .offset = (int64_t)offset,
                         .bytes = (int64_t)bytes,
                         .is_read_only = (flags & CL_MEM_READ_ONLY) != 0};
    if (type == CL_MEM_OBJECT_BUFFER) {
        return NULL;
    }
    const bool is_plain = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE3D;
    const char *const refusal =
        is_plain ? describe_image(out, memory)
                 : "it takes a pipe, an array of images or an image of one dimension";
    out->sides[2] = type == CL_MEM_OBJECT_IMAGE3D ? out->sides[2] : 0;
    return refusal ? refusal : out->sides[2] == 1 ? "a 3D image has a single layer" : NULL;
}

static const size_t ORIGIN[3] = {0};

// For an object that the host may not read.
static bool read_through_copy(cl_command_queue queue, cl_mem memory, const size_t *region,
                              size_t bytes, void *into) {
    cl_context context = NULL;
    cl_mem copy = QUERY(clGetMemObjectInfo, memory, CL_MEM_CONTEXT, &context)
                      ? PASS(clCreateBuffer, context, CL_MEM_READ_WRITE, bytes, NULL, NULL)
                      : NULL;
    if (!copy) {
        return false;
    }
    const bool read =
        (region
             ? PASS(clEnqueueCopyImageToBuffer, queue, memory, copy, ORIGIN, region, 0, 0, NULL,
                    NULL)
             : PASS(clEnqueueCopyBuffer, queue, memory, copy, 0, 0, bytes, 0, NULL, NULL)) == 0 &&
        below(queue)->clFinish(queue) == CL_SUCCESS &&
        PASS(clEnqueueReadBuffer, queue, copy, CL_TRUE, 0, bytes, into, 0, NULL, NULL) == 0;
    below(copy)->clReleaseMemObject(copy);
    return read;
}

void *memory_read(cl_command_queue queue, cl_mem memory, const memory_note *described) {
    const size_t bytes = (size_t)described->bytes;
    const size_t sides[] = {(size_t)described->sides[0], (size_t)described->sides[1],
                            (size_t)MAX(described->sides[2], 1)};
    const size_t *const region = *described->pixel ? sides : NULL;
    cl_mem_flags flags = 0;
    unsigned char *const into =
        QUERY(clGetMemObjectInfo, memory, CL_MEM_FLAGS, &flags) ? malloc(bytes) : NULL;
    const bool read = into && (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)
                                   ? read_through_copy(queue, memory, region, bytes, into)
                               : region ? PASS(clEnqueueReadImage, queue, memory, CL_TRUE, ORIGIN,
                                               region, 0, 0, into, 0, NULL, NULL) == CL_SUCCESS
                                        : PASS(clEnqueueReadBuffer, queue, memory, CL_TRUE, 0,
                                               bytes, into, 0, NULL, NULL) == CL_SUCCESS);
    if (!read) {
        free(into);
        return NULL;
    }
    cl_image_format format;
    if (region && QUERY(clGetImageInfo, memory, CL_IMAGE_FORMAT, &format) && is_bgra(&format)) {
        for (size_t at = 0; at + 2 < bytes; at += 4) {
            const unsigned char blue = into[at];
            into[at] = into[at + 2];
            into[at + 2] = blue;
        }
    }
    return into;
}
