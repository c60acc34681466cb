#include <inttypes.h>
#include <string.h>

#include "base/c_text.h"
#include "trace/data.h"
#include "trace/listing.h"
#include "trace/phrases.h"

static variable *declare_object(trace *self, const char *name, const char *release_call) {
    variable *const v = trace_declare(self, name, HOLDS_OBJECT);
    text_printf(&v->release, "CHECK(%s(%s));", release_call, v->token);
    return v;
}

static variable *create_buffer(trace *self, memory_kind kind, const char *size, const char *host) {
    const char *const flag = kind == MEMORY_DEVICE          ? "CL_MEM_READ_WRITE"
                             : kind == MEMORY_USE_HOST_PTR  ? "CL_MEM_USE_HOST_PTR"
                             : kind == MEMORY_COPY_HOST_PTR ? "CL_MEM_COPY_HOST_PTR"
                                                            : "CL_MEM_ALLOC_HOST_PTR";
    variable *const v = declare_object(self, "buffer", "clReleaseMemObject");
    trace_add(self, "CREATE(cl_mem %s = clCreateBuffer(context, %s, %s, %s, &error));", v->token,
              flag, size, host);
    return v;
}

static variable *create_pageable(trace *self, const char *name, const char *size) {
    variable *const v = trace_declare(self, name, HOLDS_HOST_MEMORY);
    v->has_guards = true;
    trace_add(self, "cl_uchar *%s = allocate(%s);", v->token, size);
    return v;
}

static variable *create_pinned(trace *self, const char *size) {
    text creation = {0};
    variable *const v = make_pinned(self, &creation, "array", size);
    trace_add(self, "%s", creation.bytes);
    text_free(&creation);
    return v;
}

static variable *create_svm(trace *self, memory_kind kind, const char *size) {
    variable *const v = trace_declare(self, "buffer", HOLDS_SVM);
    trace_add(self, "cl_uchar *%s = clSVMAlloc(context, CL_MEM_READ_WRITE%s, %s, 0);", v->token,
              kind == MEMORY_SVM_FINE ? " | CL_MEM_SVM_FINE_GRAIN_BUFFER" : "", size);
    trace_add(self, "if (!%s) puts(\"FAILED: clSVMAlloc returned NULL\"), exit(1);", v->token);
    text_printf(&v->release, "clSVMFree(context, %s);", v->token);
    return v;
}

static variable *create_object(trace *self, memory_kind kind, const char *size, int64_t bytes,
                               const pattern *contents) {
    if (kind != MEMORY_USE_HOST_PTR && kind != MEMORY_COPY_HOST_PTR) {
        return create_buffer(self, kind, size, "NULL");
    }
    variable *const host = create_pageable(self, "backing", size);
    if (kind == MEMORY_COPY_HOST_PTR && contents) {
        trace_store(self, (region){host, 0, bytes}, contents);
    }
    return create_buffer(self, kind, size, host->token);
}

variable *trace_buffer(trace *self, memory_kind kind, int64_t bytes, const pattern *contents) {
    if (!self) {
        return NULL;
    }
    const phrase size =
        size_phrase(self, (region){NULL, -self->guard_bytes, bytes + 2 * self->guard_bytes});
    variable *const v = kind == MEMORY_PAGEABLE ? create_pageable(self, "array", size.s)
                        : kind == MEMORY_PINNED ? create_pinned(self, size.s)
                        : memory_is_svm(kind)   ? create_svm(self, kind, size.s)
                                              : create_object(self, kind, size.s, bytes, contents);
    v->has_guards = true;
    return v;
}

variable *trace_bare_buffer(trace *self, memory_kind kind, region host) {
    return self ? create_buffer(self, kind, size_phrase(self, host).s,
                                kind == MEMORY_ALLOC_HOST_PTR ? "NULL"
                                                              : address_phrase(self, host).s)
                : NULL;
}

variable *trace_sub_buffer(trace *self, region part) {
    if (!self) {
        return NULL;
    }
    variable *const v = declare_object(self, "part", "clReleaseMemObject");
    trace_add(self, "cl_mem %s = part_of(%s, %s, %" PRId64 ");", v->token, part.in->token,
              offset_phrase(self, part).s, part.bytes);
    return v;
}

variable *trace_image(trace *self, cl_image_format format, const size_t size[3]) {
    // In the order of OpenCL's constants.
    static const char *const ORDERS[] = {"R", "A", "RG", "RA", "RGB", "RGBA"};
    static const char *const TYPES[] = {
        "SNORM_INT8",      "SNORM_INT16",      "UNORM_INT8",     "UNORM_INT16",  "UNORM_SHORT_565",
        "UNORM_SHORT_555", "UNORM_INT_101010", "SIGNED_INT8",    "SIGNED_INT16", "SIGNED_INT32",
        "UNSIGNED_INT8",   "UNSIGNED_INT16",   "UNSIGNED_INT32", "HALF_FLOAT",   "FLOAT"};
    if (!self) {
        return NULL;
    }
    variable *const v = declare_object(self, "image", "clReleaseMemObject");
    trace_add(self,
              "CREATE(cl_mem %s = clCreateImage(context, CL_MEM_READ_WRITE, "
              "&(cl_image_format){CL_%s, CL_%s}, "
              "&(cl_image_desc){CL_MEM_OBJECT_IMAGE%dD, %zu, %zu, %zu}, NULL, &error));",
              v->token, ORDERS[format.image_channel_order - CL_R],
              TYPES[format.image_channel_data_type - CL_SNORM_INT8], size[2] > 1 ? 3 : 2, size[0],
              size[1], size[2]);
    return v;
}

variable *trace_sampler(trace *self, bool normalized, cl_addressing_mode addressing,
                        cl_filter_mode filter) {
    static const char *const MODES[] = {"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT",
                                        "MIRRORED_REPEAT"};
    if (!self) {
        return NULL;
    }
    variable *const v = declare_object(self, "sampler", "clReleaseSampler");
    trace_add(self,
              "CREATE(cl_sampler %s = clCreateSampler(context, CL_%s, CL_ADDRESS_%s, CL_FILTER_%s, "
              "&error));",
              v->token, normalized ? "TRUE" : "FALSE", MODES[addressing - CL_ADDRESS_NONE],
              filter == CL_FILTER_LINEAR ? "LINEAR" : "NEAREST");
    return v;
}

variable *trace_build(trace *self, const char *source, const char *options) {
    if (!self) {
        return NULL;
    }
    const char *const listed = list_source(self, source);
    variable *const v = declare_object(self, "program", "clReleaseProgram");
    text quoted = {0};
    c_add_string(&quoted, options, strlen(options));
    trace_add(self,
              "CREATE(cl_program %s = clCreateProgramWithSource(context, 1, &%s, NULL, &error));\n"
              "error = clBuildProgram(%s, 1, &device, %s, NULL, NULL);\n"
              "if (error && !clGetProgramBuildInfo(%s, device, CL_PROGRAM_BUILD_LOG, sizeof info, "
              "info, NULL)) puts(info);\ncheck(\"clBuildProgram\");",
              v->token, listed, v->token, quoted.bytes, v->token);
    text_free(&quoted);
    return v;
}

variable *trace_kernel(trace *self, variable *program, const char *name) {
    if (!self) {
        return NULL;
    }
    variable *const v = declare_object(self, "kernel", "clReleaseKernel");
    text_printf(&v->creation, "CREATE(cl_kernel %s = clCreateKernel(%s, ", v->token,
                program->token);
    c_add_string(&v->creation, name, strlen(name));
    text_add(&v->creation, ", &error));");
    return v;
}

void trace_value_argument(trace *self, variable *kernel, cl_uint index, const void *value,
                          size_t bytes) {
    if (!self) {
        return;
    }
    text pointer = {0};
    if (value) {
        c_add_array(&pointer, value, bytes);
    }
    trace_add(self, "CHECK(clSetKernelArg(%s, %u, %zu, %s));", trace_use(self, kernel), index,
              bytes, value ? pointer.bytes : "NULL");
    text_free(&pointer);
}

void trace_word_argument(trace *self, variable *kernel, cl_uint index, const pattern *word) {
    if (self) {
        trace_add(self, "CHECK(clSetKernelArg(%s, %u, 4, (cl_uint[]){%s(0)}));",
                  trace_use(self, kernel), index, spell_pattern(&self->spelled, word, 4));
    }
}

void trace_argument(trace *self, variable *kernel, cl_uint index, variable *argument) {
    if (self && argument->holds == HOLDS_SVM) {
        trace_add(self, "CHECK(clSetKernelArgSVMPointer(%s, %u, %s));", trace_use(self, kernel),
                  index, argument->token);
    } else if (self) {
        trace_add(self, "CHECK(clSetKernelArg(%s, %u, sizeof %s, &%s));", trace_use(self, kernel),
                  index, argument->token, argument->token);
    }
}

void trace_end_block(trace *self, trace_part first) {
    for (size_t i = 0; i < self->variable_count; i++) {
        variable *const v = self->variables[i];
        if (v->mapping && v->mapping->declared_in >= first) {
            trace_unmap(self, v);
        }
    }
    trace_await(self);
    for (size_t i = self->variable_count; i-- > 0;) {
        variable *const v = self->variables[i];
        if (v->declared_in >= first && v->release.length > 0 && v->creation.length == 0) {
            trace_add(self, "%s", v->release.bytes);
            text_clear(&v->release);
        }
    }
}
