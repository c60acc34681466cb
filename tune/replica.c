#include "tune/replica.h"

#include <inttypes.h>
#include <string.h>

#include "base/c_text.h"
#include "trace/data.h"
#include "trace/phrases.h"
#include "tune/comparison.h"
#include "tune/spelling.h"

// ---- How the program compares one field of an output, as compare_snapshots does

typedef struct {
    const argument *of;
    const layout_field *field;
    const tolerance *allowed;
} field_check;

static phrase element(const scalar_type *type, const char *array, const char *index) {
    return phrase_of(type->kind == KIND_REAL && type->bytes == 2 ? "half_value(%s[%s])" : "%s[%s]",
                     array, index);
}

// Whether scalar `index` of the field's type is one of the field's. Empty if all are.
static phrase membership(const field_check *c, const char *index) {
    const int64_t bytes = c->field->type->bytes;
    const int64_t stride = c->of->layout.bytes / bytes;
    return layout_is_dense(&c->of->layout)
               ? phrase_of("%s", "")
               : phrase_of("if (%s %% %" PRId64 " - %" PRId64 " < %" PRId32 ") ", index, stride,
                           c->field->offset / bytes, c->field->count);
}

// A type that holds any value of this one.
static const char *wide_type(const scalar_type *type) {
    return type->kind == KIND_REAL     ? "double"
           : type->kind == KIND_SIGNED ? "long long"
                                       : "unsigned long long";
}

static phrase failure_test(const field_check *c) {
    const scalar_type *const type = c->field->type;
    const bool is_sum = c->of->role == ROLE_SUM;
    const double relative = relative_tolerance(c->allowed, type);
    if (type->kind != KIND_REAL) {
        return phrase_of(c->allowed->rule == MATCH_ROUNDING && type->bytes <= 2
                             ? "a > b + 1 || b > a + 1"
                             : "a != b");
    }
    if (c->allowed->rule == MATCH_BITS) {
        return phrase_of(is_sum ? "memcmp(&a, &b, sizeof a)"
                                : "memcmp(right + i, found + i, sizeof *right)");
    }
    return phrase_of("!is_close(a, b, %.15g, %s, %.15g)", relative,
                     relative > 0 && !is_sum ? "scale" : "0", c->allowed->absolute);
}

// Adds the statement that compares `a` with `b`.
static void add_verdict(text *out, const field_check *c, const char *indent) {
    const scalar_type *const type = c->field->type;
    const char *const format = type->kind == KIND_SIGNED     ? "%lld"
                               : type->kind == KIND_UNSIGNED ? "%llu"
                               : type->bytes == 8            ? "%.17g"
                                                             : "%.9g";
    const bool is_sum = c->of->role == ROLE_SUM;
    text_printf(out, "%sif (%s) {\n", indent, failure_test(c).s);
    text_printf(out,
                "%s    printf(\"Run %%u: %s: expected %s, found %s\\n\", run, what, %sa, b);\n",
                indent, is_sum ? "the total of %s is wrong" : "%s is wrong from offset %zu", format,
                format, is_sum ? "" : phrase_of("i * %" PRId64 ", ", type->bytes).s);
    text_printf(out, "%s    wrong = 1;\n%s}", indent, indent);
}

static void add_by_elements(text *out, const field_check *c) {
    const scalar_type *const type = c->field->type;
    if (type->kind == KIND_REAL && relative_tolerance(c->allowed, type) > 0) {
        text_printf(out,
                    "double *sizes = calloc(count, sizeof *sizes); // of all but the poison\n"
                    "if (!sizes) exit(2);\n"
                    "for (size_t i = 0; i < count; i++) %s\n"
                    "    sizes[i] = memcmp(right + i, \"{{{{{{{{\", sizeof *right) ? %s : 0;\n"
                    "const double scale = median_size(sizes, count);\nfree(sizes);\n",
                    membership(c, "i").s, element(type, "right", "i").s);
    }
    text_printf(out,
                "for (size_t i = 0; i < count && !wrong; i++) %s{\n    const %s a = %s, b = %s;\n",
                membership(c, "i").s, wide_type(type), element(type, "right", "i").s,
                element(type, "found", "i").s);
    add_verdict(out, c, "    ");
    text_add(out, "\n}");
}

static void add_by_totals(text *out, const field_check *c, int64_t right_count) {
    const scalar_type *const type = c->field->type;
    const bool is_real = type->kind == KIND_REAL;
    const char *const rounded = is_real && type->bytes < 8 ? "float" : type->name;
    text_printf(out,
                "%s right_total = 0, found_total = 0;\n"
                "for (size_t i = 0; i < %" PRId64 "; i++) %sright_total += %s;\n"
                "for (size_t i = 0; i < count; i++) %sfound_total += %s;\n"
                "const %s a = (cl_%s)right_total, b = (cl_%s)found_total;\n",
                is_real ? "double" : "cl_ulong", right_count, membership(c, "i").s,
                element(type, "right", "i").s, membership(c, "i").s, element(type, "found", "i").s,
                wide_type(type), rounded, rounded);
    add_verdict(out, c, "");
}

// Both regions start their variables.
static void add_comparison(trace *record, const field_check *c, region right, region found) {
    const scalar_type *const type = c->field->type;
    const bool is_sum = c->of->role == ROLE_SUM;
    text body = {0};
    text title = {0};
    text_printf(&body, "const cl_%s *right = right_bytes, *found = found_bytes;\n", type->name);
    if (is_sum) {
        add_by_totals(&body, c, right.bytes / type->bytes);
    } else {
        add_by_elements(&body, c);
    }
    c_add_string(&title, c->of->title, strlen(c->of->title));
    const char *const function = spell_procedure(
        &record->spelled, phrase_of(is_sum ? "compare_%s_totals" : "compare_%ss", type->name).s,
        "const char *what, const void *right_bytes, const void *found_bytes, size_t count",
        body.bytes);
    trace_add(record, "%s(%s, %s, %s, %" PRId64 ");", function, title.bytes, right.in->token,
              found.in->token,
              (is_sum ? found.bytes : MIN(right.bytes, found.bytes)) / type->bytes);
    text_free(&body);
    text_free(&title);
}

// ---- The steps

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
        if (checks && b->slots[i].memory) {
            c_add_string(&title, b->slots[i].is.title, strlen(b->slots[i].is.title));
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

static void run_standard(replica *self, trial *t, const instance *which) {
    trace *const record = scope_trace(&t->cl);
    binding *const b = &self->standard;
    text words = {0};
    text comment = {0};
    instance_describe(which, &words);
    c_add_comment(&comment, "The right answer comes from ", words.bytes);
    trace_add(record, "\n%s", comment.bytes);
    text_free(&words);
    text_free(&comment);
    binding_open(b, t, which);
    set_or_check_guards(b, record, false);
    binding_poison(b, t, USER_POISON);
    binding_run(b, t);
    for (size_t i = 0; i < b->count; i++) {
        if (argument_needs_reference(&b->slots[i].is)) {
            const region found = fetch(b, t, i);
            self->right[i] = new_answer(record, found.bytes);
            trace_relay(record, found, self->right[i], 0, 0);
        }
    }
    trace_add(record, "\n// The point itself");
}

void replica_begin(replica *self, trial *t, const instance *which) {
    trace *const record = scope_trace(&t->cl);
    self->right = scope_own(&t->cl, release_allocation,
                            allocate(which->of->operand_count, sizeof *self->right));
    self->has_standard = instance_has_standard(which) && instance_needs_answer(which);
    if (self->has_standard) {
        const instance standard = instance_standard(which);
        if (standard.faulty_option) {
            trace_refuse(record, "a reference whose shape has no value");
            return;
        }
        run_standard(self, t, &standard);
    }
    binding *const b = &self->bound;
    binding_open(b, t, which);
    set_or_check_guards(b, record, false);
    for (size_t i = 0; i < b->count; i++) {
        const argument *const a = &b->slots[i].is;
        if (!argument_is_output(a) || self->right[i].in) {
            continue;
        }
        filled data = binding_expectation(b, i);
        data.record = record;
        self->right[i] = new_answer(record, argument_needs_reference(a) ? b->slots[i].memory->bytes
                                                                        : data.bytes);
        if (!argument_needs_reference(a)) {
            const pattern expected = filled_pattern(&data);
            trace_store(record, self->right[i], &expected);
        }
    }
}

static const char *spell_as_before(const binding *b, trace *record, size_t index) {
    const argument *const a = &b->slots[index].is;
    const int64_t bytes = b->slots[index].memory->bytes;
    filled data = binding_input(b, index);
    data.record = record;
    const pattern before = argument_is_restored(a) ? filled_pattern(&data)
                                                   : pattern_repeating(&(uint8_t){USER_POISON}, 1);
    return spell_pattern(&record->spelled, &before, bytes);
}

static void check_inputs(const binding *b, trace *record) {
    for (size_t i = 0; i < b->count; i++) {
        if (b->slots[i].inner && b->slots[i].is.role == ROLE_IN) {
            filled data = binding_input(b, i);
            data.record = record;
            const pattern input = filled_pattern(&data);
            trace_check(record, traced_region(whole(b->slots[i].memory)), &input,
                        b->slots[i].is.title);
        }
    }
}

void replica_check(const replica *self, trial *t) {
    trace *const record = scope_trace(&t->cl);
    const binding *const b = &self->bound;
    // With nothing expected, a kernel that never runs would agree with itself.
    const bool must_change = b->count > 0 && instance_needs_answer(&b->which);
    if (must_change) {
        trace_add(record, "int changed = 0;");
    }
    for (size_t i = 0; i < b->count; i++) {
        const argument *const a = &b->slots[i].is;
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
        for (size_t f = 0; f < a->layout.count; f++) {
            const field_check c = {
                .of = a, .field = &a->layout.fields[f], .allowed = &b->which.of->allowed};
            add_comparison(record, &c, self->right[i], found);
        }
    }
    if (must_change) {
        trace_add(record, "if (!changed) printf(\"Run %%u: the kernel changed none of its "
                          "outputs\\n\", run), wrong = 1;");
    }
    set_or_check_guards(b, record, true);
    check_inputs(b, record);
}
