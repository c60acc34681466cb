#include "measure/preparation.h"

#include <stdlib.h>

#include "opencl/session.h"
#include "os/os.h"

outcome prepare_program(session *on, const plan *planned) {
    scope s = {.session = on};
    session_open(&s);
    if (scope_ok(&s)) {
        text source = {0};
        text options = {0};
        plan_add_program(planned, &source, &options);
        session_enter(on, PHASE_SETUP);
        program_build(&s, text_string(&source), text_string(&options));
        text_free(&source);
        text_free(&options);
    }
    return s.failure;
}

static void take_step(trial *t, trial_step step, void *state) {
    if (step && scope_ok(&t->cl)) {
        step(t, state);
    }
}

outcome prepare_by_rehearsal(session *on, const plan *planned, int64_t *first_ns) {
    const outcome built = prepare_program(on, planned);
    if (built.status != STATUS_OK) {
        return built;
    }
    trial t = {.cl = {.session = on},
               .planned = planned,
               .p = &planned->p,
               .device = planned->device,
               .rehearsal = true};
    const variant *const steps = &planned->benchmark->variants[planned->p.variant];
    void *const state = allocate(1, planned->benchmark->state_bytes);
    take_step(&t, steps->setup, state);
    session_enter(on, PHASE_WARM_UP);
    take_step(&t, steps->poison, state);
    take_step(&t, steps->before_sample, state);
    const int64_t start = os_now_ns();
    take_step(&t, steps->run, state);
    scope_await_events(&t.cl);
    *first_ns = MAX(1, (os_now_ns() - start) / planned->batch);
    scope_drop_events(&t.cl);
    session_enter(on, PHASE_RELEASE);
    scope_close(&t.cl);
    if (!scope_ok(&t.cl)) {
        buffers_release_idle(&t.cl);
    }
    free(t.outputs.items);
    free(state);
    return t.cl.failure;
}
