#include "measure/trial.h"

#include "source/abridge.h"

buffer *trial_buffer(trial *t, int64_t kind, int64_t bytes) {
    return buffer_acquire(&t->cl, (memory_kind)kind, bytes, NULL);
}

buffer *trial_input(trial *t, int64_t kind, int64_t bytes, pattern data) {
    buffer *const input = buffer_acquire(&t->cl, (memory_kind)kind, bytes, &data);
    trace_name(input->traced, "input");
    if (!input->contents) {
        contents_store(&t->cl, whole(input), &data, BY_TRANSFER);
        input->contents = pattern_identity(&data);
    }
    return input;
}

buffer *trial_output(trial *t, int64_t kind, int64_t bytes, pattern data) {
    buffer *const output = trial_buffer(t, kind, bytes);
    trial_expect(t, (expectation){whole(output), data});
    return output;
}

void trial_expect(trial *t, expectation output) {
    outputs_add(&t->outputs, output);
}

static void add_source(const trial *t, text *out) {
    plan planned = *t->planned;
    planned.for_reading = scope_trace(&t->cl) != NULL;
    text in_full = {0};
    planned.benchmark->source(&planned, planned.for_reading ? &in_full : out);
    if (planned.for_reading) {
        abridge_kernel(out, in_full.bytes);
    }
    text_free(&in_full);
}

void trial_build(trial *t, const char *name) {
    const work_shape shape = {1, {(size_t)t->p->global}, {(size_t)t->p->local}};
    text written = {0};
    add_source(t, &written);
    t->kernel = kernel_build(&t->cl, text_string(&written), t->planned->build_options, name, shape);
    text_free(&written);
    t->notes |= t->kernel.falls_back ? NOTE_FALLBACK : 0;
    if (t->p->store == STORE_NON_TEMPORAL &&
        !kernel_beside(&t->cl, &t->kernel, "clsweep_has_non_temporal", shape).handle) {
        scope_fail(&t->cl, FAILURE_UNSUPPORTED, "the device's compiler has no non-temporal stores");
    }
}

void trial_add_buffer(trial *t, const buffer *b) {
    kernel_add_buffer(&t->cl, &t->kernel, b);
}

void trial_add_value(trial *t, const void *value, size_t bytes) {
    kernel_add_value(&t->cl, &t->kernel, value, bytes);
}

void trial_add_uint(trial *t, int64_t value) {
    trial_add_value(t, &(cl_uint){(cl_uint)value}, sizeof(cl_uint));
}

void trial_add_count(trial *t, int64_t count) {
    const cl_uint halves[] = {(cl_uint)count, (cl_uint)(count >> 32)};
    trial_add_value(t, halves, sizeof halves);
}

void trial_launch(trial *t, void *state) {
    (void)state;
    kernel_launch(&t->cl, &t->kernel, scope_event(&t->cl));
}

void trial_say(const trial *t, const char *lines) {
    const observer *const listener = &t->cl.session->observer;
    listener->say(listener->context, lines);
}

void trial_poison(trial *t, bool by_host) {
    t->checks_whole = by_host;
    t->serial = ++t->cl.session->checks;
    outputs_poison(&t->outputs, &t->cl, t->serial, by_host);
}

void trial_check(trial *t) {
    outputs_check(&t->outputs, &t->cl, t->serial, t->checks_whole);
}
