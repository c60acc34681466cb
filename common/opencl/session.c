#include "opencl/session.h"

#include "opencl/buffer.h"
#include "opencl/discover.h"

void session_open(scope *s) {
    session *const self = s->session;
    if (self->context || self->device->type == DEVICE_HOST) {
        return;
    }
    session_enter(self, PHASE_START);
    self->id = find_device(s, self->device);
    if (scope_ok(s)) {
        cl_int code = CL_SUCCESS;
        self->context = CALL(clCreateContext, NULL, 1, &self->id, NULL, NULL, &code);
        scope_check(s, code, "clCreateContext");
    }
    self->profiling = true;
    session_queue(s, 0);
}

void session_close(session *self) {
    scope s = {.session = self};
    buffers_release_idle(&s);
    buffer_destroy(&s, self->ring);
    session_drain(&s);
    for (size_t i = 0; i < CACHED_PROGRAMS; i++) {
        if (self->programs[i].program) {
            CHECK_ANYWAY(&s, clReleaseProgram, self->programs[i].program);
        }
    }
    for (size_t i = 0; i < QUEUE_COUNT; i++) {
        if (self->queues[i]) {
            CHECK_ANYWAY(&s, clReleaseCommandQueue, self->queues[i]);
        }
    }
    if (self->context) {
        CHECK_ANYWAY(&s, clReleaseContext, self->context);
    }
    // Every row has been delivered by now, so none can tell of this.
    if (!scope_ok(&s)) {
        complain("while closing the device, %s", s.failure.detail);
    }
    *self = (session){.device = self->device, .observer = self->observer};
}
