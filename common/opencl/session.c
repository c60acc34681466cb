#include "opencl/session.h"

void session_enter(session *self, phase next) {
    self->now = next;
    session_step(self);
}

void session_step(session *self) {
    self->observer.progress(self->observer.context, self->now);
}
