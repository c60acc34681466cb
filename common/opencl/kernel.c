#include "opencl/kernel.h"

#include <stdlib.h>
#include <string.h>

#include "base/program_marks.h"
#include "opencl/hopper.h"
#include "opencl/prebuilt.h"
#include "os/os.h"

// The caller frees it.
static char *build_log(const session *self, cl_program program) {
    size_t size = 0;
    CALL(clGetProgramBuildInfo, program, self->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *const log = allocate(size + 1, 1);
    CALL(clGetProgramBuildInfo, program, self->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

// Each is said by itself, so that the supervisor can tell those that it has shown.
static void report_warnings(const session *self, cl_program program) {
    char *const log = build_log(self, program);
    text lines = {0};
    char *rest = log;
    for (const char *line = NULL; (line = cut_field(&rest, "\n"));) {
        if (strstr(line, "warning:")) {
            text_clear(&lines);
            text_printf(&lines, "%s\n", line);
            self->observer.say(self->observer.context, lines.bytes);
        }
    }
    text_free(&lines);
    free(log);
}

static void report_failed_build(scope *s, cl_program program, cl_int code) {
    const session *const self = s->session;
    char *const log = build_log(self, program);
    text lines = {0};
    text_printf(&lines, "The build failed on %s. Its log:\n%s\n", self->device->name, log);
    self->observer.say(self->observer.context, text_string(&lines));
    text_free(&lines);

    const char *first_error = strstr(log, "error");
    first_error = first_error ? first_error : log;
    while (first_error > log && first_error[-1] != '\n') {
        first_error--;
    }
    scope_fail(s, FAILURE_BUILD, "clBuildProgram failed with %s (%d): %.*s", error_name(code), code,
               (int)strcspn(first_error, "\n"), first_error);
    s->failure.nothing_ran = code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_BUILD_OPTIONS;
    free(log);
}

static cl_program build(scope *s, const char *source, const char *options) {
    const session *const self = s->session;
    if (strstr(source, BINARY_MARK)) {
        return program_from_binary(s, source);
    }
    const bool has_units = strstr(source, UNIT_MARK) != NULL;
    cl_int code = CL_SUCCESS;
    // Without a name, a log cites the driver's temporary file, which may be in the user's home.
    const char *parts[] = {"#line 1 \"kernel.cl\"\n", source};
    cl_program program =
        has_units ? program_from_units(s, source, options, &code)
                  : CALL(clCreateProgramWithSource, self->context, 2, parts, NULL, &code);
    if (!program) {
        scope_check(s, code, "clCreateProgramWithSource");
        return NULL;
    }
    // PoCL prints a bare count of warnings at every build. The log has their text.
    const bool may_warn = strncmp(options, "-w", 2) != 0;
    const int errors = may_warn ? os_mute_errors() : -1;
    code = has_units ? code : CALL(clBuildProgram, program, 1, &self->id, options, NULL, NULL);
    os_unmute_errors(errors);
    if (code == CL_SUCCESS && may_warn) {
        report_warnings(self, program);
    }
    if (code != CL_SUCCESS) {
        report_failed_build(s, program, code);
        CALL(clReleaseProgram, program);
        return NULL;
    }
    return program;
}

static const cached_program *program_for(scope *s, const char *source, const char *options) {
    session *const self = s->session;
    const uint64_t hash = hash_string(hash_string(0, options), source);
    for (size_t i = 0; i < CACHED_PROGRAMS; i++) {
        if (self->programs[i].program && self->programs[i].source_hash == hash) {
            return &self->programs[i];
        }
    }
    if (hash == self->broken_hash) {
        s->failure = self->broken;
        return NULL;
    }
    cached_program *const oldest = &self->programs[self->programs_built++ % CACHED_PROGRAMS];
    if (oldest->program) {
        CHECK_ANYWAY(s, clReleaseProgram, oldest->program);
    }
    const phase before = self->now;
    session_enter(self, PHASE_BUILD);
    const int64_t start = os_now_ns();
    cl_program program = scope_ok(s) ? build(s, source, options) : NULL;
    const bool for_hopper = program && strstr(source, HOPPER_ONLY);
    cl_program rebuilt = for_hopper ? rebuild_for_hopper(self, program) : NULL;
    if (rebuilt) {
        CHECK_ANYWAY(s, clReleaseProgram, program);
    }
    *oldest = (cached_program){.source_hash = hash,
                               .program = rebuilt ? rebuilt : program,
                               .build_ns = os_now_ns() - start,
                               .falls_back = for_hopper && !rebuilt};
    if (!program) {
        self->broken_hash = hash;
        self->broken = s->failure;
    }
    session_enter(self, before);
    return oldest;
}

void program_build(scope *s, const char *source, const char *options) {
    program_for(s, source, options);
}

static void release_kernel(scope *s, void *resource) {
    CHECK_ANYWAY(s, clReleaseKernel, resource);
}

static size_t group_size(const work_shape *shape) {
    size_t size = 1;
    for (cl_uint i = 0; i < shape->dimensions; i++) {
        size *= shape->local[i];
    }
    return size;
}

static void skip_large_group(scope *s, const kernel *k) {
    scope_fail(s, FAILURE_UNSUPPORTED, "local size %zu is above this kernel's limit of %zu",
               group_size(&k->shape), k->group_limit);
}

kernel kernel_build(scope *s, const char *source, const char *options, const char *name,
                    work_shape shape) {
    kernel k = {.shape = shape, .group_limit = (size_t)s->session->device->max_local};
    if (scope_trace(s) && !program_is_one_source(source)) {
        trace_refuse(scope_trace(s), "a binary, or units that are compiled apart");
    }
    k.traced_program = trace_build(scope_trace(s), source, options);
    if (scope_trace(s) && strstr(source, HOPPER_ONLY)) {
        trace_add(scope_trace(s), "rebuild_for_hopper(&%s, \"%s\");", k.traced_program->token,
                  HOPPER_ONLY);
    }
    k.traced = trace_kernel(scope_trace(s), k.traced_program, name);
    const cached_program *const cached = scope_ok(s) ? program_for(s, source, options) : NULL;
    if (!cached || !scope_ok(s)) {
        return k;
    }
    s->build_ns += cached->build_ns;
    k.program = cached->program;
    k.falls_back = cached->falls_back;
    cl_int code = CL_SUCCESS;
    k.handle = scope_own(s, release_kernel, CALL(clCreateKernel, cached->program, name, &code));
    if (code == CL_INVALID_KERNEL_NAME) {
        char names[DETAIL_BYTES] = "";
        CALL(clGetProgramInfo, cached->program, CL_PROGRAM_KERNEL_NAMES, sizeof names - 1, names,
             NULL);
        scope_fail(s, FAILURE_BUILD,
                   "clCreateKernel failed with %s: there is no kernel '%s'; the program has: %s",
                   error_name(code), name, names);
    }
    scope_check(s, code, "clCreateKernel");
    CHECK(s, clGetKernelWorkGroupInfo, k.handle, s->session->id, CL_KERNEL_WORK_GROUP_SIZE,
          sizeof k.group_limit, &k.group_limit, NULL);
    if (group_size(&shape) > k.group_limit &&
        !(s->session->device->traits & TRAIT_UNDERSTATES_GROUP_LIMIT)) {
        skip_large_group(s, &k);
    }
    return k;
}

kernel kernel_beside(scope *s, const kernel *k, const char *name, work_shape shape) {
    kernel other = {.program = k->program,
                    .shape = shape,
                    .group_limit = k->group_limit,
                    .traced_program = k->traced_program};
    other.traced = trace_kernel(scope_trace(s), k->traced_program, name);
    if (scope_ok(s)) {
        cl_int code = CL_SUCCESS;
        other.handle = scope_own(s, release_kernel, CALL(clCreateKernel, k->program, name, &code));
        scope_check(s, code == CL_INVALID_KERNEL_NAME ? CL_SUCCESS : code, "clCreateKernel");
    }
    if (other.handle) {
        CHECK(s, clGetKernelWorkGroupInfo, other.handle, s->session->id, CL_KERNEL_WORK_GROUP_SIZE,
              sizeof other.group_limit, &other.group_limit, NULL);
    }
    return other;
}

void kernel_add_value(scope *s, kernel *k, const void *value, size_t bytes) {
    const cl_uint index = k->arguments++;
    trace_value_argument(scope_trace(s), k->traced, index, value, bytes);
    CHECK(s, clSetKernelArg, k->handle, index, bytes, value);
}

void kernel_add_word(scope *s, kernel *k, const pattern *word) {
    const cl_uint index = k->arguments++;
    cl_uint value = 0;
    pattern_write(word, 0, sizeof value, &value);
    trace_word_argument(scope_trace(s), k->traced, index, word);
    CHECK(s, clSetKernelArg, k->handle, index, sizeof value, &value);
}

void kernel_add_object(scope *s, kernel *k, const void *handle, variable *traced) {
    const cl_uint index = k->arguments++;
    trace_argument(scope_trace(s), k->traced, index, traced);
    CHECK(s, clSetKernelArg, k->handle, index, sizeof handle, &handle);
}

void kernel_add_buffer(scope *s, kernel *k, const buffer *b) {
    if (!memory_is_svm(b->kind)) {
        kernel_add_object(s, k, b->object, b->traced);
        return;
    }
    const cl_uint index = k->arguments++;
    trace_argument(scope_trace(s), k->traced, index, b->traced);
    CHECK(s, clSetKernelArgSVMPointer, k->handle, index, b->memory);
}

void kernel_launch(scope *s, const kernel *k, cl_event *event) {
    const work_shape *const shape = &k->shape;
    trace_launch(scope_trace(s), k->traced, shape->dimensions, shape->offset, shape->global,
                 shape->local, event != NULL);
    if (!scope_ok(s)) {
        return;
    }
    const cl_int code =
        CALL(clEnqueueNDRangeKernel, s->session->queues[0], k->handle, shape->dimensions,
             shape->offset, shape->global, shape->local[0] ? shape->local : NULL, 0, NULL, event);
    if (code != CL_SUCCESS && group_size(shape) > k->group_limit) {
        skip_large_group(s, k);
    }
    scope_check(s, code, "clEnqueueNDRangeKernel");
}
