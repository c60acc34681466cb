#include "library/kernels.h"

#include <string.h>

#include "library/link.h"

static size_t note_bytes(size_t arguments) {
    return sizeof(kernel_note) + arguments * sizeof(given_argument);
}

static void note_kernel(cl_kernel kernel, cl_program program) {
    cl_uint count = 0;
    kernel_note *const note = kernel && QUERY(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, &count)
                                  ? handle_note(kernel, NOTED_KERNEL, note_bytes(count))
                                  : NULL;
    if (note) {
        PASS(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, NAME_BYTES - 1, note->name, NULL);
        note->count = count;
        note->made = recipe_of(program);
        note->key = mix_bytes(note->made ? note->made->hash : 0, note->name, strlen(note->name));
    }
}

static cl_kernel create_one(cl_program program, const char *name, cl_int *code) {
    cl_kernel kernel = PASS(clCreateKernel, program, name, code);
    note_kernel(kernel, program);
    return kernel;
}

static cl_int create_all(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count_out) {
    cl_uint count = 0;
    count_out = count_out ? count_out : &count;
    const cl_int code = PASS(clCreateKernelsInProgram, program, room, kernels, count_out);
    for (cl_uint i = 0; code == CL_SUCCESS && kernels && i < MIN(*count_out, room); i++) {
        note_kernel(kernels[i], program);
    }
    return code;
}

static cl_kernel clone_kernel(cl_kernel original, cl_int *code) {
    cl_kernel kernel = PASS(clCloneKernel, original, code);
    const kernel_note *const from = handle_find(original, NOTED_KERNEL);
    void *const to = from ? handle_note(kernel, NOTED_KERNEL, note_bytes(from->count)) : NULL;
    if (to) {
        memcpy(to, from, note_bytes(from->count));
    }
    return kernel;
}

static void keep_value(kernel_note *note, given_argument *a, const void *value, size_t bytes) {
    if (bytes > a->room_bytes) {
        a->value_at = note->values_bytes;
        a->room_bytes = bytes;
        note->values_bytes += bytes;
    }
    if (note->values_bytes <= MOST_VALUES_BYTES) {
        memcpy(note->values + a->value_at, value, bytes);
    }
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
    const cl_int code = PASS(clSetKernelArg, kernel, index, bytes, value);
    kernel_note *const note = handle_find(kernel, NOTED_KERNEL);
    if (code != CL_SUCCESS || !note || index >= note->count) {
        return code;
    }
    given_argument *const a = &note->arguments[index];
    void *handle = NULL;
    if (value) {
        keep_value(note, a, value, bytes);
        memcpy(&handle, value, bytes == sizeof handle ? bytes : 0);
    }
    const int64_t *const memory_bytes = handle ? handle_find(handle, NOTED_MEMORY) : NULL;
    a->how = value ? GIVEN_BYTES : GIVEN_SIZE_ALONE;
    a->bytes = bytes;
    a->memory_bytes = memory_bytes ? *memory_bytes : 0;
    return code;
}

static cl_int set_shared_pointer(cl_kernel kernel, cl_uint index, const void *pointer) {
    const cl_int code = PASS(clSetKernelArgSVMPointer, kernel, index, pointer);
    kernel_note *const note = handle_find(kernel, NOTED_KERNEL);
    if (code == CL_SUCCESS && note && index < note->count) {
        note->arguments[index].how = GIVEN_SHARED_POINTER;
        note->arguments[index].memory_bytes = 0;
    }
    return code;
}

static cl_int set_other_memory(cl_kernel kernel, cl_kernel_exec_info name, size_t bytes,
                               const void *value) {
    const cl_int code = PASS(clSetKernelExecInfo, kernel, name, bytes, value);
    kernel_note *const note = handle_find(kernel, NOTED_KERNEL);
    if (code == CL_SUCCESS && note && name == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
        note->follows_shared_pointers = true;
    }
    return code;
}

// An argument is only bytes, so the library must know the handles that may be among them.

static cl_mem noted(cl_mem memory) {
    size_t bytes = 0;
    int64_t *const note = memory && QUERY(clGetMemObjectInfo, memory, CL_MEM_SIZE, &bytes)
                              ? handle_note(memory, NOTED_MEMORY, sizeof *note)
                              : NULL;
    if (note) {
        *note = (int64_t)bytes;
    }
    return memory;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *code) {
    return noted(PASS(clCreateBuffer, context, flags, bytes, host, code));
}

static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *region, cl_int *code) {
    return noted(PASS(clCreateSubBuffer, parent, flags, type, region, code));
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *host, cl_int *code) {
    return noted(PASS(clCreateImage, context, flags, format, shape, host, code));
}

static cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t pitch, void *host, cl_int *code) {
    return noted(PASS(clCreateImage2D, context, flags, format, width, height, pitch, host, code));
}

static cl_sampler create_sampler(cl_context context, cl_bool normalized,
                                 cl_addressing_mode addressing, cl_filter_mode filter,
                                 cl_int *code) {
    cl_sampler sampler = PASS(clCreateSampler, context, normalized, addressing, filter, code);
    handle_note(sampler, NOTED_SAMPLER, 0);
    return sampler;
}

static cl_sampler create_sampler_by_list(cl_context context, const cl_sampler_properties *list,
                                         cl_int *code) {
    cl_sampler sampler = PASS(clCreateSamplerWithProperties, context, list, code);
    handle_note(sampler, NOTED_SAMPLER, 0);
    return sampler;
}

COUNT_REFERENCES(kernel, cl_kernel, Kernel)
COUNT_REFERENCES(memory, cl_mem, MemObject)
COUNT_REFERENCES(sampler, cl_sampler, Sampler)

void kernels_install(cl_icd_dispatch *hooks) {
    hooks->clCreateKernel = create_one;
    hooks->clCreateKernelsInProgram = create_all;
    hooks->clCloneKernel = clone_kernel;
    hooks->clSetKernelArg = set_argument;
    hooks->clSetKernelArgSVMPointer = set_shared_pointer;
    hooks->clSetKernelExecInfo = set_other_memory;
    hooks->clCreateBuffer = create_buffer;
    hooks->clCreateSubBuffer = create_sub_buffer;
    hooks->clCreateImage = create_image;
    hooks->clCreateImage2D = create_image_2d;
    hooks->clCreateSampler = create_sampler;
    hooks->clCreateSamplerWithProperties = create_sampler_by_list;
    hooks->clRetainKernel = retain_kernel;
    hooks->clReleaseKernel = release_kernel;
    hooks->clRetainMemObject = retain_memory;
    hooks->clReleaseMemObject = release_memory;
    hooks->clRetainSampler = retain_sampler;
    hooks->clReleaseSampler = release_sampler;
}
