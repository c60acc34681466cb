#include "library/declarations.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PROGRAMS = 256 };

struct signature {
    signature *next;
    char kernel[NAME_BYTES];
    size_t count;
    declaration parameters[];
};

// False if the driver does not tell. A type with too long a name is left out.
static bool ask(declaration *out, cl_kernel kernel, cl_uint index) {
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    const cl_icd_dispatch *const cl = below(kernel);
    if (cl->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                               NULL) != CL_SUCCESS) {
        return false;
    }
    cl->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access,
                           NULL);
    cl->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                           &qualifiers, NULL);
    cl->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, WORD_BYTES - 1, out->type, NULL);
    cl->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, WORD_BYTES - 1, out->name, NULL);
    out->is_memory = space == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
                     space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                     (access != 0 && access != CL_KERNEL_ARG_ACCESS_NONE);
    out->is_read_only = space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                        access == CL_KERNEL_ARG_ACCESS_READ_ONLY ||
                        (qualifiers & CL_KERNEL_ARG_TYPE_CONST);
    return true;
}

static void release_all(const cl_program *programs, cl_uint count) {
    for (cl_uint i = 0; i < count; i++) {
        if (programs[i]) {
            below(programs[i])->clReleaseProgram(programs[i]);
        }
    }
}

static bool is_linked(const recipe *r) {
    part_kind kind = PART_SOURCE;
    for (size_t at = 0; recipe_next(r, &at, &kind);) {
    }
    return kind == PART_LINK;
}

// The caller releases the program, unless it is NULL.
static cl_program rebuild(const recipe *r, cl_context context, cl_device_id device) {
    cl_program units[MOST_PROGRAMS] = {0};
    cl_program headers[MOST_PROGRAMS];
    const char *names[MOST_PROGRAMS] = {0};
    cl_uint unit_count = 0;
    cl_uint header_count = 0;
    const char *options = "";
    const bool links = is_linked(r);
    bool built = true;
    part_kind kind;
    const char *string = NULL;
    for (size_t at = 0; built && (string = recipe_next(r, &at, &kind));) {
        options = kind == PART_OPTIONS ? string : options;
        names[header_count] = kind == PART_HEADER_NAME ? string : names[header_count];
        if (kind != PART_HEADER && kind != PART_SOURCE) {
            continue;
        }
        cl_program made = PASS(clCreateProgramWithSource, context, 1, &string, NULL, NULL);
        *(kind == PART_HEADER ? &headers[header_count++] : &units[unit_count++]) = made;
        built = made && MAX(header_count, unit_count) < MOST_PROGRAMS;
        char *wider = NULL;
        if (built && kind == PART_SOURCE) {
            built = asprintf(&wider, "%s -w -cl-kernel-arg-info", options) > 0 &&
                    (links ? PASS(clCompileProgram, made, 1, &device, wider, header_count,
                                  header_count ? headers : NULL, header_count ? names : NULL, NULL,
                                  NULL)
                           : PASS(clBuildProgram, made, 1, &device, wider, NULL, NULL)) == 0;
            free(wider);
            release_all(headers, header_count);
            header_count = 0;
        }
    }
    release_all(headers, header_count);
    if (built && !links) {
        return units[0];
    }
    cl_program linked =
        built ? PASS(clLinkProgram, context, 1, &device, NULL, unit_count, units, NULL, NULL, NULL)
              : NULL;
    release_all(units, unit_count);
    return linked;
}

static void add_signature(recipe *r, cl_kernel kernel) {
    cl_uint count = 0;
    signature *const made = QUERY(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, &count)
                                ? calloc(1, sizeof *made + count * sizeof *made->parameters)
                                : NULL;
    if (made) {
        PASS(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, NAME_BYTES - 1, made->kernel, NULL);
        for (cl_uint i = 0; i < count; i++) {
            ask(&made->parameters[i], kernel, i);
        }
        made->count = count;
        made->next = r->signatures;
        r->signatures = made;
    }
}

static void learn_signatures(recipe *r, cl_kernel kernel, cl_device_id device) {
    r->was_rebuilt = true;
    cl_context context = NULL;
    cl_program copy = QUERY(clGetKernelInfo, kernel, CL_KERNEL_CONTEXT, &context)
                          ? rebuild(r, context, device)
                          : NULL;
    cl_uint count = 0;
    cl_kernel *const all = copy && PASS(clCreateKernelsInProgram, copy, 0, NULL, &count) == 0
                               ? calloc(count + 1, sizeof *all)
                               : NULL;
    if (all && PASS(clCreateKernelsInProgram, copy, count, all, NULL) == CL_SUCCESS) {
        for (cl_uint i = 0; i < count; i++) {
            add_signature(r, all[i]);
            below(all[i])->clReleaseKernel(all[i]);
        }
    }
    free(all);
    release_all(&copy, 1);
}

void declarations_find(call_note *call, cl_kernel kernel, const kernel_note *note,
                       cl_device_id device) {
    bool told = true;
    for (cl_uint i = 0; i < call->argument_count; i++) {
        told &= ask(&call->arguments[i].declared, kernel, i);
    }
    recipe *const r = note->made;
    if (told || !r || !r->has_source) {
        return;
    }
    if (!r->was_rebuilt) {
        learn_signatures(r, kernel, device);
    }
    const signature *s = r->signatures;
    while (s && (strcmp(s->kernel, note->name) != 0 || s->count != call->argument_count)) {
        s = s->next;
    }
    for (size_t i = 0; s && i < call->argument_count; i++) {
        call->arguments[i].declared = s->parameters[i];
    }
}
