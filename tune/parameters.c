#include "tune/parameters.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/program_marks.h"
#include "measure/contents.h"

// One parameter as the kernel declares it. A driver need not tell, and then `known` is false.
typedef struct {
    bool known;
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_access_qualifier access;
    char type[128], name[128];
    bool is_plain; // `element` is its type, which is no typedef and no struct
    element_type element;
} parameter;

static parameter parameter_at(cl_kernel k, cl_uint index) {
    parameter p = {0};
    p.known = CALL(clGetKernelArgInfo, k, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof p.space,
                   &p.space, NULL) == CL_SUCCESS &&
              CALL(clGetKernelArgInfo, k, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof p.access,
                   &p.access, NULL) == CL_SUCCESS &&
              CALL(clGetKernelArgInfo, k, index, CL_KERNEL_ARG_TYPE_NAME, sizeof p.type - 1, p.type,
                   NULL) == CL_SUCCESS &&
              CALL(clGetKernelArgInfo, k, index, CL_KERNEL_ARG_NAME, sizeof p.name - 1, p.name,
                   NULL) == CL_SUCCESS;
    p.is_plain = p.known && element_type_parse(p.type, &p.element);
    return p;
}

static bool is_image(const parameter *p) {
    return p->access != CL_KERNEL_ARG_ACCESS_NONE;
}

static bool is_by_value(const argument *a) {
    return a && (a->role == ROLE_VALUE || a->role == ROLE_STRUCT);
}

static bool is_same_but_for_sign(const scalar_type *a, const scalar_type *b) {
    return a->bytes == b->bytes && (a->kind == KIND_REAL) == (b->kind == KIND_REAL);
}

static bool is_pointer(const parameter *p) {
    return !is_image(p) &&
           (p->space == CL_KERNEL_ARG_ADDRESS_GLOBAL || p->space == CL_KERNEL_ARG_ADDRESS_CONSTANT);
}

static bool matches(const parameter *p, const argument *a, bool is_one_of_several) {
    if (!a) {
        return is_pointer(p);
    }
    const bool may_only_read = a->role == ROLE_IN || is_one_of_several;
    if (is_image(p) || argument_is_image(a)) {
        const bool other_kind =
            strncmp(p->type, "image", 5) == 0 &&
            strcmp(p->type, a->image.dimensions == 2 ? "image2d_t" : "image3d_t") != 0;
        return is_image(p) && argument_is_image(a) && !other_kind &&
               (p->access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY || a->role != ROLE_IN) &&
               (p->access != CL_KERNEL_ARG_ACCESS_READ_ONLY || may_only_read);
    }
    if (a->role == ROLE_SAMPLER) {
        return p->space == CL_KERNEL_ARG_ADDRESS_PRIVATE && !p->is_plain;
    }
    const bool right_space =
        is_by_value(a)
            ? p->space == CL_KERNEL_ARG_ADDRESS_PRIVATE && strcmp(p->type, "sampler_t") != 0
        : a->role == ROLE_LOCAL
            ? p->space == CL_KERNEL_ARG_ADDRESS_LOCAL
            : is_pointer(p) && (p->space == CL_KERNEL_ARG_ADDRESS_GLOBAL || may_only_read);
    // As in C, a pointer to bytes may point to anything.
    const bool takes_any = !p->is_plain || (!is_by_value(a) && p->element.scalar->bytes == 1);
    return right_space && (takes_any || a->role == ROLE_STRUCT || a->layout.is_struct ||
                           is_same_but_for_sign(p->element.scalar, a->type.scalar));
}

static void add_declaration(text *out, const parameter *p) {
    text_printf(out, "%s%s %s",
                p->access == CL_KERNEL_ARG_ACCESS_READ_ONLY    ? "read_only "
                : p->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? "write_only "
                : p->space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? "global "
                : p->space == CL_KERNEL_ARG_ADDRESS_LOCAL      ? "local "
                : p->space == CL_KERNEL_ARG_ADDRESS_CONSTANT   ? "constant "
                                                               : "",
                p->known ? p->type : "?", p->name);
}

// Whether the driver takes this size and no other. That spares a second build for each point.
static bool driver_vouches(cl_kernel k, cl_uint index, size_t bytes) {
    void *const zeros = allocate(bytes + 1, 1);
    const bool refuses_less = // PoCL aborts at a size of 0
        bytes == 1 || CALL(clSetKernelArg, k, index, bytes - 1, zeros) == CL_INVALID_ARG_SIZE;
    const bool vouches = refuses_less &&
                         CALL(clSetKernelArg, k, index, bytes + 1, zeros) == CL_INVALID_ARG_SIZE &&
                         CALL(clSetKernelArg, k, index, bytes, zeros) == CL_SUCCESS;
    free(zeros);
    return vouches;
}

// Only the compiler knows the size of a struct or a typedef, so a kernel is added that tells it.
static void ask_compiler(scope *s, const kernel_call *call, const char *statements,
                         cl_uint sizes[MOST_ARGUMENTS]) {
    text code = {0};
    text_printf(&code, "%s\n\n__kernel void clsweep_sizes(__global uint *clsweep_out) {\n%s}\n",
                call->source, statements);
    const int64_t build_ns = s->build_ns;
    kernel teller =
        kernel_build(s, code.bytes, call->options, "clsweep_sizes", (work_shape){1, {1}, {1}});
    s->build_ns = build_ns;
    buffer *const told = buffer_create(s, MEMORY_DEVICE, MOST_ARGUMENTS * sizeof *sizes, NULL);
    contents_send(s, whole(told), sizes);
    kernel_add_buffer(s, &teller, buffer_part(s, whole(told)));
    cl_event ran = NULL;
    kernel_launch(s, &teller, &ran);
    scope_await(s, &ran);
    contents_fetch(s, whole(told), sizes);
    buffer_destroy(s, told);
    text_free(&code);
}

static void check_sizes(scope *s, const kernel_call *call, const char *declaration) {
    cl_kernel k = call->built->handle;
    cl_uint sizes[MOST_ARGUMENTS] = {0};
    text statements = {0};
    for (cl_uint i = 0; i < call->count && scope_ok(s); i++) {
        const argument *const a = call->arguments[i];
        if (!is_by_value(a)) {
            continue;
        }
        const parameter p = parameter_at(k, i);
        if (p.known && !p.is_plain && !driver_vouches(k, i, (size_t)a->bytes) &&
            program_is_one_source(call->source)) {
            text_printf(&statements, "    clsweep_out[%u] = sizeof(%s);\n", i, p.type);
        } else {
            sizes[i] = (cl_uint)(p.is_plain ? element_bytes(p.element) : a->bytes);
        }
    }
    if (statements.length > 0) {
        ask_compiler(s, call, statements.bytes, sizes);
    }
    text_free(&statements);
    for (cl_uint i = 0; i < call->count && scope_ok(s); i++) {
        const argument *const a = call->arguments[i];
        if (is_by_value(a) && sizes[i] != a->bytes) {
            scope_fail(s, FAILURE_ARGUMENTS,
                       "--arg %.100s does not match argument %u: it has %" PRId64
                       " bytes, and %u are needed by %s",
                       a->title, i + 1, a->bytes, sizes[i], declaration);
            s->failure.nothing_ran = true;
        }
    }
}

void parameters_check(scope *s, const kernel_call *call) {
    cl_kernel k = call->built->handle;
    cl_uint declared = 0;
    if (!CHECK(s, clGetKernelInfo, k, CL_KERNEL_NUM_ARGS, sizeof declared, &declared, NULL)) {
        return;
    }
    text declaration = {0};
    text_printf(&declaration, "%s(", call->name);
    cl_uint first_mismatch = declared;
    // A driver may tell of a binary's parameters now, and not have when the launch was recorded.
    const bool takes_any = strstr(call->source, BINARY_MARK) != NULL;
    for (cl_uint i = 0; i < declared; i++) {
        const parameter p = parameter_at(k, i);
        argument *const a = i < call->count ? call->arguments[i] : NULL;
        text_add(&declaration, i > 0 ? ", " : "");
        add_declaration(&declaration, &p);
        if (i < MIN(first_mismatch, call->count) && p.known && !takes_any &&
            !matches(&p, a, call->is_one_of_several)) {
            first_mismatch = i;
        }
        if (a && argument_is_memory(a) && !a->layout.is_struct && p.is_plain &&
            p.element.lanes == 3 && p.element.scalar->bytes == a->type.scalar->bytes) {
            a->layout = layout_of((element_type){.scalar = a->type.scalar, .lanes = 3});
        }
    }
    text_add(&declaration, ")");
    if (declared != call->count) {
        scope_fail(s, FAILURE_ARGUMENTS, "%s takes %u arguments, and --arg gives %zu",
                   declaration.bytes, declared, call->count);
    } else if (first_mismatch < declared) {
        const argument *const a = call->arguments[first_mismatch];
        scope_fail(s, FAILURE_ARGUMENTS, "--arg %.200s does not match argument %u of %s",
                   a ? a->title : "null", first_mismatch + 1, declaration.bytes);
    }
    s->failure.nothing_ran = !scope_ok(s);
    check_sizes(s, call, declaration.bytes);
    text_free(&declaration);
}
