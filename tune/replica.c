#include "tune/replica.h"

#include <inttypes.h>
#include <string.h>

#include "base/c_text.h"
#include "trace/data.h"
#include "trace/phrases.h"
#include "tune/replica_checks.h"
#include "tune/replica_data.h"
#include "tune/spelling.h"

static region fetch(const binding *b, trial *t, size_t index) {
    binding_fetch_image(b, t, index);
    return trace_fetch(scope_trace(&t->cl), traced_region(whole(b->slots[index].memory)));
}

static region new_answer(trace *record, int64_t bytes) {
    variable *const v = trace_declare(record, "right", HOLDS_HOST_MEMORY);
    trace_add(record, "cl_uchar *%s = allocate(%" PRId64 ");", v->token, bytes);
    return (region){v, 0, bytes};
}

static void set_or_check_guards(const binding *b, trace *record, bool checks) {
    for (size_t i = 0; i < b->count; i++) {
        span where;
        pattern data;
        text title = {0};
        if (checks) {
            c_add_string(&title, b->arguments[i].typed, strlen(b->arguments[i].typed));
            text_add(&title, ", ");
        }
        if (binding_find_guard(b, i, BAND_BEFORE, false, &where, &data)) {
            trace_add(record, "%s_guards(%s%s, %" PRId64 ", %s);", checks ? "check" : "set",
                      text_string(&title), where.buffer->traced->token, where.buffer->bytes,
                      spell_pattern(&record->spelled, &data, where.bytes));
        }
        text_free(&title);
    }
}

static void run_standard(replica *self, trial *t, const user_program *program,
                         const kernel_case *c) {
    trace *const record = scope_trace(&t->cl);
    binding *const b = &self->standard;
    text words = {0};
    text comment = {0};
    case_describe(program, c, &words);
    c_add_comment(&comment, "The right answer comes from ", words.bytes);
    trace_add(record, "\n%s", comment.bytes);
    text_free(&words);
    text_free(&comment);
    binding_open(b, t, program, c);
    set_or_check_guards(b, record, false);
    binding_poison(b, t, USER_POISON);
    binding_run(b, t);
    for (size_t i = 0; i < b->count; i++) {
        if (argument_needs_reference(&b->arguments[i])) {
            const region found = fetch(b, t, i);
            self->right[i] = new_answer(record, found.bytes);
            trace_relay(record, found, self->right[i], 0, 0);
        }
    }
    trace_add(record, "\n// The point itself");
}

void replica_begin(replica *self, trial *t, const user_program *program) {
    trace *const record = scope_trace(&t->cl);
    const kernel_case c = case_of(program, t->p);
    self->has_standard =
        t->planned->problem && !c.is_reference && (program->reference || program->against.typed);
    if (self->has_standard) {
        const kernel_case standard = case_standard(program, &c);
        if (standard.faulty_option) {
            trace_refuse(record, "a reference whose shape has no value");
            return;
        }
        run_standard(self, t, program, &standard);
    }
    binding *const b = &self->bound;
    binding_open(b, t, program, &c);
    set_or_check_guards(b, record, false);
    for (size_t i = 0; i < b->count; i++) {
        const argument *const a = &b->arguments[i];
        if (!argument_is_output(a) || self->right[i].in) {
            continue;
        }
        const bool is_total = a->role == ROLE_SUM && !argument_needs_reference(a);
        const int64_t bytes = is_total ? a->type.scalar->bytes : b->slots[i].memory->bytes;
        self->right[i] = new_answer(record, bytes);
        if (!argument_needs_reference(a)) {
            const filled data = {&a->expected, a->type.scalar, binding_seed(i), bytes, record};
            const pattern expected = filled_pattern(&data);
            trace_store(record, self->right[i], &expected);
        }
    }
}

static const char *spell_as_before(const binding *b, trace *record, size_t index) {
    const argument *const a = &b->arguments[index];
    const int64_t bytes = b->slots[index].memory->bytes;
    const filled data = {&a->input, a->type.scalar, binding_seed(index), bytes, record};
    const pattern before = argument_is_restored(a) ? filled_pattern(&data)
                                                   : pattern_repeating(&(uint8_t){USER_POISON}, 1);
    return spell_pattern(&record->spelled, &before, bytes);
}

void replica_check(const replica *self, trial *t) {
    trace *const record = scope_trace(&t->cl);
    const binding *const b = &self->bound;
    // With nothing expected, a kernel that never runs would agree with itself.
    const bool must_change = t->planned->problem && b->count > 0;
    if (must_change) {
        trace_add(record, "int changed = 0;");
    }
    for (size_t i = 0; i < b->count; i++) {
        const argument *const a = &b->arguments[i];
        if (!argument_is_output(a) || !self->right[i].in) {
            continue;
        }
        const region found = fetch(b, t, i);
        if (must_change) {
            trace_add(record, "changed |= differs(%s, %" PRId64 ", %s);", found.in->token,
                      found.bytes, spell_as_before(b, record, i));
        }
        if (argument_needs_reference(a) && !self->has_standard) {
            trace_add(record, "if (run == 1) memcpy(%s, %s, %" PRId64 ");",
                      self->right[i].in->token, found.in->token, found.bytes);
        }
        add_comparison(record, a, self->right[i], found, b->program->tolerance);
    }
    if (must_change) {
        trace_add(record, "if (!changed) printf(\"Run %%u: the kernel changed none of its "
                          "outputs\\n\", run), wrong = 1;");
    }
    set_or_check_guards(b, record, true);
}
