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
    trace_name(output.range.buffer->traced, output.name ? NULL : "output");
    output.name = output.name ? output.name : "the output";
    if (!output.poison) {
        output.poison = pattern_foreign_byte(&output.data, output.range.bytes);
    }
    t->expected = reallocate(t->expected, t->expected_count + 1, sizeof *t->expected);
    t->expected[t->expected_count++] = output;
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

static span guard_before(buffer *b) {
    return (span){b, -b->guard_bytes, b->guard_bytes};
}

static span guard_after(buffer *b) {
    return (span){b, b->bytes, b->guard_bytes};
}

void trial_poison(trial *t, bool whole_output) {
    t->checks_whole = whole_output;
    t->serial = ++t->cl.session->checks;
    if (!whole_output) {
        spots_poison(&t->cl, t->expected, t->expected_count, t->serial);
        return;
    }
    // Guard bands differ from check to check, so a path that silently does nothing cannot pass on
    // what an earlier one left.
    const pattern guard = pattern_stamp(t->serial);
    for (size_t i = 0; i < t->expected_count; i++) {
        const expectation *const e = &t->expected[i];
        if (scope_trace(&t->cl)) {
            trace_poison_output(scope_trace(&t->cl), traced_region(e->range), e->poison);
            continue;
        }
        const pattern poison = pattern_repeating(&e->poison, 1);
        contents_store(&t->cl, guard_before(e->range.buffer), &guard, e->poison_by);
        contents_store(&t->cl, guard_after(e->range.buffer), &guard, e->poison_by);
        contents_store(&t->cl, whole(e->range.buffer), &poison, e->poison_by);
    }
}

static void check_surroundings(trial *t, const expectation *e) {
    buffer *const b = e->range.buffer;
    const pattern guard = pattern_stamp(t->serial);
    const pattern poison = pattern_repeating(&e->poison, 1);
    const int64_t end = e->range.offset + e->range.bytes;
    const struct {
        const char *name;
        span range;
        const pattern *data;
    } parts[] = {
        {"the guard band before", guard_before(b), &guard},
        {"the untouched part before", {b, 0, e->range.offset}, &poison},
        {"the untouched part after", {b, end, b->bytes - end}, &poison},
        {"the guard band after", guard_after(b), &guard},
    };
    text name = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        text_clear(&name);
        text_printf(&name, "%s %s", parts[i].name, e->name);
        contents_check(&t->cl, parts[i].range, parts[i].data, e->check_by, text_string(&name),
                       e->poison);
    }
    text_free(&name);
}

void trial_check(trial *t) {
    if (!t->checks_whole) {
        spots_check(&t->cl, t->expected, t->expected_count, t->serial);
        return;
    }
    for (size_t i = 0; i < t->expected_count; i++) {
        const expectation *const e = &t->expected[i];
        if (scope_trace(&t->cl)) {
            trace_check_output(scope_trace(&t->cl), traced_region(e->range),
                               e->data.generate ? &e->data : NULL, e->name,
                               e->check_by == BY_MAPPING);
            continue;
        }
        if (e->data.generate) {
            contents_check(&t->cl, e->range, &e->data, e->check_by, e->name, e->poison);
        }
        check_surroundings(t, e);
    }
}
