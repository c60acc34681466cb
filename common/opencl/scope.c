#include "opencl/scope.h"

#include <stdlib.h>

#include "opencl/watchdog.h"
#include "os/os.h"

void session_enter(session *self, phase next) {
    self->now = next;
    session_step(self);
}

void session_step(session *self) {
    self->observer.progress(self->observer.context, self->now);
}

trace *scope_trace(const scope *s) {
    return s->session ? s->session->trace : NULL;
}

bool scope_ok(const scope *s) {
    return s->failure.status == STATUS_OK;
}

bool scope_goes_on(const scope *s) {
    return scope_ok(s) || scope_trace(s);
}

void scope_fail(scope *s, failure_kind kind, const char *format, ...) {
    if (!scope_ok(s)) {
        return;
    }
    text detail = {0};
    va_list args;
    va_start(args, format);
    text_vprintf(&detail, format, args);
    va_end(args);
    s->failure = outcome_failed(kind, "%s", text_string(&detail));
    text_free(&detail);
}

// A reset shows in the wait for the command, or in the next call after it.
static void fail_call(scope *s, const char *call, cl_int code, cl_int command_status) {
    if (!scope_ok(s)) {
        return;
    }
    text more = {0};
    if (command_status < 0) {
        text_printf(&more, ": a command ended with %s (%d)", error_name(command_status),
                    command_status);
    }
    scope_fail(s, FAILURE_CALL, "%s failed with %s (%d)%s", call, error_name(code), code,
               text_string(&more));
    text_free(&more);
    if (s->session) {
        suspect_watchdog(&s->failure, s->session->device, latest_call->waited_ns);
    }
}

bool scope_check(scope *s, cl_int code, const char *call) {
    if (code != CL_SUCCESS) {
        // Drivers that allocate lazily refuse at the first use.
        s->out_of_memory |= scope_ok(s) && code == CL_MEM_OBJECT_ALLOCATION_FAILURE;
        fail_call(s, call, code, CL_COMPLETE);
    }
    return code == CL_SUCCESS;
}

void *scope_own(scope *s, releaser release, void *resource) {
    if (resource) {
        s->owned = reallocate(s->owned, s->owned_count + 1, sizeof *s->owned);
        s->owned[s->owned_count++] = (struct owned){release, resource};
    }
    return resource;
}

cl_event *scope_event(scope *s) {
    if (s->event_count == s->event_capacity) {
        s->event_capacity = 2 * s->event_capacity + 4;
        s->events = reallocate(s->events, s->event_capacity, sizeof *s->events);
    }
    s->events[s->event_count] = NULL;
    return &s->events[s->event_count++];
}

static void wait_for(scope *s, const cl_event *events, size_t count) {
    const int64_t start_ns = os_now_ns();
    const cl_int code = CALL(clWaitForEvents, (cl_uint)count, events);
    latest_call->waited_ns = os_now_ns() - start_ns;
    for (size_t i = 0; code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST && i < count; i++) {
        cl_int status = CL_COMPLETE;
        CALL(clGetEventInfo, events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
             NULL);
        if (status < 0) {
            fail_call(s, "clWaitForEvents", code, status);
        }
    }
    scope_check(s, code, "clWaitForEvents");
}

static void drop_event(scope *s, cl_event *event) {
    if (*event) {
        CHECK_ANYWAY(s, clReleaseEvent, *event);
        *event = NULL;
    }
}

void scope_await(scope *s, cl_event *event) {
    trace_await(scope_trace(s));
    if (*event) {
        wait_for(s, event, 1);
    }
    drop_event(s, event);
}

void scope_await_events(scope *s) {
    trace_await(scope_trace(s));
    if (scope_ok(s) && s->event_count > 0) {
        wait_for(s, s->events, s->event_count);
    }
}

void scope_drop_events(scope *s) {
    while (s->event_count > 0) {
        drop_event(s, &s->events[--s->event_count]);
    }
}

static cl_int create_queue(session *self, size_t which) {
    cl_int code = CL_SUCCESS;
    self->queues[which] = CALL(clCreateCommandQueue, self->context, self->id,
                               self->profiling ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    return code;
}

cl_command_queue session_queue(scope *s, size_t which) {
    session *const self = s->session;
    if (scope_ok(s) && !self->queues[which]) {
        cl_int code = create_queue(self, which);
        // Some drivers refuse profiling. Their rows use the host's clock.
        if (which == 0 && (code == CL_INVALID_QUEUE_PROPERTIES || code == CL_INVALID_VALUE)) {
            self->profiling = false;
            code = create_queue(self, which);
        }
        scope_check(s, code, "clCreateCommandQueue");
    }
    return self->queues[which];
}

void session_flush(scope *s, size_t which) {
    trace_flush(scope_trace(s), which);
    CHECK(s, clFlush, session_queue(s, which));
}

void session_drain(scope *s) {
    for (size_t i = 0; s->session && i < QUEUE_COUNT; i++) {
        if (s->session->queues[i]) {
            const int64_t start_ns = os_now_ns();
            const cl_int code = CALL(clFinish, s->session->queues[i]);
            latest_call->waited_ns = os_now_ns() - start_ns;
            scope_check(s, code, "clFinish");
        }
    }
}

void scope_close(scope *s) {
    session_drain(s);
    scope_drop_events(s);
    while (s->owned_count > 0) {
        const struct owned last = s->owned[--s->owned_count];
        last.release(s, last.resource);
    }
    free(s->owned);
    free(s->events);
    *s = (scope){.session = s->session,
                 .failure = s->failure,
                 .out_of_memory = s->out_of_memory,
                 .build_ns = s->build_ns};
}

void release_memory_object(scope *s, void *resource) {
    CHECK_ANYWAY(s, clReleaseMemObject, resource);
}

void release_allocation(scope *s, void *resource) {
    (void)s;
    free(resource);
}
