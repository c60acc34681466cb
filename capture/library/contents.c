#include "library/contents.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "library/declarations.h"
#include "library/memory.h"

enum { MOST_DEVICES = 256 };

struct recording {
    conversation talk;
    cl_command_queue queue;
    call_note call;
    cl_mem memories[MOST_PARAMETERS];
};

// Functions that return a string give NULL, or the reason why the launch cannot be recorded.

static const char *add_memory(recording *r, argument_note *a, cl_mem memory) {
    a->how = PASSED_MEMORY;
    for (a->memory = 0; a->memory < (int64_t)r->call.memory_count; a->memory++) {
        if (r->memories[a->memory] == memory) {
            return NULL;
        }
    }
    r->memories[r->call.memory_count++] = memory;
    memory_note *const added = &r->call.memories[a->memory];
    const char *reason = memory_describe(added, memory);
    for (const memory_note *m = r->call.memories; !reason && m < added; m++) {
        if (m->root == added->root && (*m->pixel || *added->pixel)) {
            reason = "an image shares its memory with another argument";
        }
    }
    return reason;
}

static const char *add_sampler(argument_note *a, cl_sampler sampler) {
    cl_bool normalized = CL_FALSE;
    cl_addressing_mode addressing = 0;
    cl_filter_mode filter = 0;
    const bool told = QUERY(clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS, &normalized) &&
                      QUERY(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE, &addressing) &&
                      QUERY(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE, &filter);
    a->how = PASSED_SAMPLER;
    a->sampler.addressing = (int)(addressing - CL_ADDRESS_NONE);
    a->sampler.linear = filter == CL_FILTER_LINEAR;
    a->sampler.normalized = normalized;
    return told ? NULL : "the driver does not describe its sampler";
}

static const char *add_argument(recording *r, const kernel_note *of, size_t index) {
    const given_argument *const given = &of->arguments[index];
    argument_note *const a = &r->call.arguments[index];
    const char *const value = of->values + given->value_at;
    a->bytes = (int64_t)given->bytes;
    if (given->how == GIVEN_NOTHING) {
        return "an argument was not set, or was set through an extension";
    }
    if (given->how == GIVEN_SHARED_POINTER) {
        return "it takes shared virtual memory, which may hold pointers";
    }
    if (strcmp(a->declared.type, "queue_t") == 0) {
        return "it launches kernels itself";
    }
    void *handle = NULL;
    memcpy(&handle, value,
           given->how == GIVEN_BYTES && a->bytes == sizeof handle ? given->bytes : 0);
    if (given->memory_bytes > 0 && !handle_find(handle, NOTED_MEMORY)) {
        return "the application has released one of its buffers";
    }
    if (handle && (a->declared.is_memory || given->memory_bytes > 0)) {
        return add_memory(r, a, handle);
    }
    if (handle && handle_find(handle, NOTED_SAMPLER)) {
        return add_sampler(a, handle);
    }
    a->how = a->declared.is_memory            ? PASSED_NULL
             : given->how == GIVEN_SIZE_ALONE ? PASSED_LOCAL
                                              : PASSED_VALUE;
    if (a->how == PASSED_VALUE) {
        link_send(&r->talk, PART_VALUE, value, given->bytes);
    }
    return NULL;
}

// That of the launch's device, from a program that may have several.
static const char *send_binary(recording *r, const launch *l) {
    cl_program program = NULL;
    cl_device_id devices[MOST_DEVICES] = {0};
    size_t sizes[MOST_DEVICES] = {0};
    unsigned char *binaries[MOST_DEVICES] = {0};
    cl_uint count = 0;
    bool had = QUERY(clGetKernelInfo, l->kernel, CL_KERNEL_PROGRAM, &program) &&
               QUERY(clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES, &count) &&
               count <= MOST_DEVICES &&
               QUERY(clGetProgramInfo, program, CL_PROGRAM_DEVICES, &devices) &&
               QUERY(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, &sizes);
    size_t own = 0;
    for (size_t i = 0; had && i < count; i++) {
        own = devices[i] == l->on->device ? i : own;
        had = (binaries[i] = malloc(sizes[i] + 1)) != NULL;
    }
    had = had && sizes[own] > 0 &&
          PASS(clGetProgramInfo, program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries,
               NULL) == CL_SUCCESS;
    if (had) {
        link_send(&r->talk, PART_BINARY, binaries[own], sizes[own]);
    }
    for (size_t i = 0; i < MOST_DEVICES; i++) {
        free(binaries[i]);
    }
    return had ? NULL : "the driver gives neither its source nor its binary";
}

// They came with OpenCL C 2.0, keep their values between launches, and cannot be read.
static bool has_global_variables(const launch *l) {
    bool may_have = false;
    part_kind kind;
    const char *string = NULL;
    for (size_t at = 0; l->of->made && (string = recipe_next(l->of->made, &at, &kind));) {
        may_have |=
            kind == PART_OPTIONS && strstr(string, "-cl-std=") && !strstr(string, "-cl-std=CL1");
    }
    cl_program program = NULL;
    size_t bytes = 0;
    return may_have && QUERY(clGetKernelInfo, l->kernel, CL_KERNEL_PROGRAM, &program) &&
           PASS(clGetProgramBuildInfo, program, l->on->device,
                CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof bytes, &bytes, NULL) == 0 &&
           bytes > 0;
}

static const char *describe(recording *r, const launch *l) {
    const kernel_note *const of = l->of;
    if (of->count > MOST_PARAMETERS || of->values_bytes > MOST_VALUES_BYTES) {
        return "it has more than 64 arguments, or more than 4 KiB of them";
    }
    if (of->follows_shared_pointers) {
        return "it follows pointers inside shared virtual memory";
    }
    if (has_global_variables(l)) {
        return "its program has variables of its own, which cannot be read";
    }
    r->call.shape = l->shape;
    r->call.argument_count = of->count;
    declarations_find(&r->call, l->kernel, of, l->on->device);
    const char *reason = NULL;
    for (size_t i = 0; !reason && i < of->count; i++) {
        reason = add_argument(r, of, i);
    }
    if (reason || !of->made || !of->made->has_source) {
        return reason ? reason : send_binary(r, l);
    }
    link_send(&r->talk, PART_RECIPE, of->made->parts, of->made->bytes);
    return NULL;
}

static bool send_memories(recording *r) {
    for (size_t i = 0; i < r->call.memory_count && r->talk.goes_on; i++) {
        void *const bytes = memory_read(r->queue, r->memories[i], &r->call.memories[i]);
        if (!bytes) {
            return false;
        }
        link_send(&r->talk, PART_CONTENTS, bytes, (size_t)r->call.memories[i].bytes);
        free(bytes);
    }
    return true;
}

static bool await_earlier_commands(const launch *l) {
    return (l->waits == 0 || below(l->queue)->clWaitForEvents(l->waits, l->wait_list) == 0) &&
           below(l->queue)->clFinish(l->queue) == CL_SUCCESS;
}

static void end(recording *r) {
    link_close(&r->talk);
    free(r);
}

recording *contents_before(const launch *l) {
    recording *const r = calloc(1, sizeof *r);
    if (!r) {
        return NULL;
    }
    r->queue = l->queue;
    r->talk = link_open();
    link_send(&r->talk, PART_SLOT, &l->slot, sizeof l->slot);
    const char *reason = r->talk.goes_on ? describe(r, l) : NULL;
    if (!reason && link_ask(&r->talk, PART_CALL, &r->call, sizeof r->call)) {
        reason = !await_earlier_commands(l) ? "a command before it had failed"
                 : !send_memories(r)        ? "its inputs could not be read"
                                            : NULL;
    }
    if (reason) {
        link_send_string(&r->talk, PART_REASON, reason);
    }
    if (link_ask(&r->talk, PART_READY, NULL, 0) && !reason) {
        return r;
    }
    end(r);
    return NULL;
}

void contents_after(recording *r, cl_int code, cl_event event) {
    char outcome[NAME_BYTES] = "";
    cl_int status = CL_COMPLETE;
    if (code != CL_SUCCESS) {
        snprintf(outcome, sizeof outcome, "the driver refused the launch with error %d", code);
    } else if ((code = below(event)->clWaitForEvents(1, &event)) != CL_SUCCESS) {
        (void)QUERY(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, &status);
        snprintf(outcome, sizeof outcome, "the launch failed with error %d",
                 status < 0 ? status : code);
    } else if (!send_memories(r)) {
        snprintf(outcome, sizeof outcome, "its outputs could not be read");
    }
    link_send_string(&r->talk, PART_OUTCOME, outcome);
    link_ask(&r->talk, PART_READY, NULL, 0);
    end(r);
}
