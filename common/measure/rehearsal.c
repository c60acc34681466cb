#include "measure/rehearsal.h"

#include <stdlib.h>
#include <string.h>

#include "measure/trial.h"
#include "opencl/session.h"

static void ignore_progress(void *context, phase now) {
    (void)context;
    (void)now;
}

static void take_step(trial *t, void *state, trace_part part, trial_step step) {
    scope_trace(&t->cl)->now = part;
    if (step) {
        step(t, state);
    }
}

// The order is that of a whole check in measurement.c.
static void go_through(trial *t, void *state, program_facts *facts) {
    const variant *const steps = &t->planned->benchmark->variants[t->p->variant];
    trace *const record = scope_trace(&t->cl);
    take_step(t, state, PART_SETUP, steps->setup);
    record->now = PART_POISON;
    trial_poison(t, true);
    take_step(t, state, PART_POISON, steps->poison);
    trace_end_block(record, PART_POISON);
    take_step(t, state, PART_PREPARE, steps->before_sample);
    take_step(t, state, PART_WORK, steps->run);
    trace_end_work(record, facts);
    take_step(t, state, PART_CHECK, steps->verify);
    trial_check(t);
    take_step(t, state, PART_CHECK, steps->audit);
    trace_end_block(record, PART_CHECK);
    record->now = PART_TIDY;
    trace_end_block(record, PART_PREPARE);
    record->now = PART_RELEASE;
    trace_end_block(record, PART_SETUP);
}

bool rehearse(const plan *planned, program_facts facts, const char *data_folder, text *program,
              text *problem) {
    const device_info *const device = planned->device;
    trace record = {device->guard_bytes, {data_folder}};
    session dry = {device, {ignore_progress}, .trace = &record};
    trial t = {.cl = {.session = &dry},
               .planned = planned,
               .p = &planned->p,
               .device = device,
               .bytes_moved = planned->bytes_moved};
    // On a scope that has failed, nothing reaches the driver.
    scope_fail(&t.cl, FAILURE_UNSUPPORTED, "this is a rehearsal");
    void *const state = allocate(1, planned->benchmark->state_bytes);
    facts.by_events = planned->events && !planned->host_timed;
    go_through(&t, state, &facts);

    text command = {0};
    text driver = {0};
    plan_add_command(planned, &command);
    text_add(&driver, strstr(device->driver, device->platform) ? "" : device->platform);
    text_join(&driver, " ", device->driver);
    facts.command = command.bytes;
    facts.device = device->name;
    facts.driver = driver.bytes;
    facts.batch = planned->batch;
    facts.unit = planned->benchmark->variants[planned->p.variant].unit;
    facts.amount = facts.unit == UNIT_GB_PER_S ? t.bytes_moved : planned->operations;
    trace_print(&record, &facts, program);
    text_add(problem, text_string(&record.spelled.problem));

    dry.trace = NULL;
    scope_close(&t.cl);
    session_close(&dry);
    free(t.outputs.items);
    free(state);
    text_free(&command);
    text_free(&driver);
    trace_free(&record);
    return problem->length == 0;
}
