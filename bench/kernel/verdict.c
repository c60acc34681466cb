#include "kernel/verdict.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/ring.h"
#include "os/os.h"

// In the reference file, each first point has this label and then its outputs. The label is
// written last, so a worker that dies half-way leaves no reference.
typedef struct {
    uint64_t key, point_hash;
    int64_t output_bytes;
    char params[240];
} reference_label;

// One output, and the bytes at `offset` of `file` that it goes with.
typedef struct {
    const argument *output;
    int file;
    int64_t offset;
    double tolerance;
    const char *source; // for a message
} comparison;

static bool is_close(const comparison *c, const void *expected, const void *found) {
    const scalar_type *const type = c->output->type;
    if (memcmp(expected, found, (size_t)type->bytes) == 0) {
        return true;
    }
    const double wanted = scalar_value(type, expected);
    const double got = scalar_value(type, found);
    return type->kind == KIND_REAL &&
           ((isnan(wanted) && isnan(got)) ||
            (isfinite(wanted) && fabs(got - wanted) <= c->tolerance * MAX(1, fabs(wanted))));
}

static void compare_piece(scope *s, void *context, int64_t position, int64_t bytes, void *memory) {
    const comparison *const c = context;
    const scalar_type *const type = c->output->type;
    char *const expected = allocate((size_t)bytes, 1);
    const char *const found = memory;
    if (!os_read_at(c->file, expected, (size_t)bytes, c->offset + position)) {
        scope_fail(s, STATUS_ERROR, "%s can no longer be read", c->source);
    }
    const bool identical = memcmp(expected, found, (size_t)bytes) == 0;
    for (int64_t at = 0; !identical && scope_ok(s) && at < bytes; at += type->bytes) {
        if (!is_close(c, expected + at, found + at)) {
            const int digits = type->kind == KIND_REAL && type->bytes < 8 ? 9 : 17;
            scope_fail(s, STATUS_WRONG,
                       "%s differs from %s at offset %" PRId64 " (element %" PRId64
                       "): expected %.*g, found %.*g",
                       c->output->typed, c->source, position + at, (position + at) / type->bytes,
                       digits, scalar_value(type, expected + at), digits,
                       scalar_value(type, found + at));
        }
    }
    free(expected);
}

static void keep_piece(scope *s, void *context, int64_t position, int64_t bytes, void *memory) {
    const comparison *const c = context;
    if (!os_write_at(c->file, memory, (size_t)bytes, c->offset + position)) {
        scope_fail(s, STATUS_ERROR, "cannot keep the first point's output in /tmp: %s",
                   strerror(errno));
    }
}

static void hash_piece(scope *s, void *context, int64_t position, int64_t bytes, void *memory) {
    (void)s, (void)position;
    *(uint64_t *)context = hash_bytes(*(uint64_t *)context, memory, (size_t)bytes);
}

static void receive(trial *t, buffer *from, const piece_handler *handler) {
    ring_wipe(&t->cl, from->bytes, USER_POISON);
    ring_receive(&t->cl, whole(from), handler);
}

static uint64_t hash_of(trial *t, buffer *b) {
    uint64_t hash = 0;
    receive(t, b, &(piece_handler){hash_piece, &hash, false});
    return hash;
}

static void note_written(scope *s, void *context, int64_t position, int64_t bytes, void *memory) {
    (void)s;
    const pattern poison = pattern_repeating(&(uint8_t){USER_POISON}, 1);
    *(bool *)context |= pattern_mismatch(&poison, position, bytes, memory) != ABSENT;
}

// A dropped kernel must not become the reference.
static void check_something_changed(const binding *b, trial *t, const user_program *program) {
    bool changed = false;
    for (size_t i = 0; i < program->argument_count && !changed; i++) {
        if (program->arguments[i].role == ROLE_OUT) {
            receive(t, b->buffers[i], &(piece_handler){note_written, &changed, false});
        } else if (program->arguments[i].role == ROLE_INOUT) {
            changed = hash_of(t, b->buffers[i]) != hash_of(t, b->originals[i]);
        }
    }
    if (!changed) {
        scope_fail(&t->cl, STATUS_WRONG, "the kernel changed none of its outputs");
    }
}

// Finds the label with `label->key` and reads it, or else finds where it goes.
static bool find_reference(int file, reference_label *label, int64_t *offset) {
    reference_label seen;
    for (*offset = 0; os_read_at(file, &seen, sizeof seen, *offset) && seen.key != 0;
         *offset += (int64_t)sizeof seen + seen.output_bytes) {
        if (seen.key == label->key) {
            *label = seen;
            return true;
        }
    }
    return false;
}

static void hold_against_first_point(const binding *b, trial *t, const user_program *program,
                                     int64_t output_bytes) {
    // Another device may rightly give another answer.
    const uint64_t point_hash = hash_bytes(0, t->p, sizeof *t->p);
    reference_label label = {
        hash_bytes(t->planned->problem, &t->device->index, sizeof t->device->index) | 1, point_hash,
        output_bytes, ""};
    int64_t start = 0;
    const bool known = find_reference(program->reference_file, &label, &start);
    text source = {0};
    if (known) {
        text_printf(&source, "the first point (%s)", label.params);
    } else {
        check_something_changed(b, t, program);
        user_case_params(program, &b->which, &source);
        copy_line(label.params, sizeof label.params, text_string(&source));
    }
    comparison c = {NULL, program->reference_file, start + (int64_t)sizeof label,
                    program->tolerance, text_string(&source)};
    for (size_t i = 0; i < program->argument_count; i++) {
        c.output = &program->arguments[i];
        if (argument_needs_reference(c.output)) {
            receive(t, b->buffers[i],
                    &(piece_handler){known ? compare_piece : keep_piece, &c, false});
            c.offset += b->buffers[i]->bytes;
        }
    }
    if (!known && scope_ok(&t->cl)) {
        c.offset = start;
        keep_piece(&t->cl, &c, 0, sizeof label, &label);
    }
    t->notes |= label.point_hash == point_hash ? NOTE_UNVERIFIED : 0;
    text_free(&source);
}

void verdict_on_outputs(const binding *b, trial *t, const user_program *program) {
    int64_t unexpected_bytes = 0;
    bool any_output = false;
    for (size_t i = 0; i < program->argument_count; i++) {
        const argument *const a = &program->arguments[i];
        comparison c = {a, a->expected_file, 0, program->tolerance, "the expected file"};
        any_output |= argument_is_output(a);
        if (argument_needs_reference(a)) {
            unexpected_bytes += b->buffers[i]->bytes;
        } else if (argument_is_output(a)) {
            receive(t, b->buffers[i], &(piece_handler){compare_piece, &c, false});
        }
    }
    if (unexpected_bytes > 0) {
        hold_against_first_point(b, t, program, unexpected_bytes);
    }
    t->notes |= any_output ? 0 : NOTE_UNVERIFIED;
}
