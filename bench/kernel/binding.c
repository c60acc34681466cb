#include "kernel/binding.h"

#include <inttypes.h>
#include <string.h>

#include "opencl/ring.h"
#include "os/os.h"

// One parameter as the kernel declares it. A driver need not tell, and then `known` is false.
typedef struct {
    bool known;
    cl_kernel_arg_address_qualifier space;
    char type[128], name[128];
} parameter;

static parameter parameter_at(cl_kernel k, cl_uint index) {
    parameter p = {0};
    p.known = clGetKernelArgInfo(k, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof p.space,
                                 &p.space, NULL) == CL_SUCCESS &&
              clGetKernelArgInfo(k, index, CL_KERNEL_ARG_TYPE_NAME, sizeof p.type - 1, p.type,
                                 NULL) == CL_SUCCESS &&
              clGetKernelArgInfo(k, index, CL_KERNEL_ARG_NAME, sizeof p.name - 1, p.name, NULL) ==
                  CL_SUCCESS;
    return p;
}

static bool matches(const parameter *p, const argument *a) {
    int64_t lanes = 0;
    const scalar_type *const declared = scalar_type_named(p->type, &lanes); // NULL for a typedef
    const bool right_space =
        a->role == ROLE_VALUE ? p->space == CL_KERNEL_ARG_ADDRESS_PRIVATE
        : a->role == ROLE_LOCAL
            ? p->space == CL_KERNEL_ARG_ADDRESS_LOCAL
            : p->space == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
                  (p->space == CL_KERNEL_ARG_ADDRESS_CONSTANT && a->role == ROLE_IN);
    return right_space && strncmp(p->type, "image", 5) != 0 &&
           (!declared || (declared == a->type && (a->role != ROLE_VALUE || lanes == 1)));
}

static void add_declaration(text *out, const parameter *p) {
    text_printf(out, "%s%s %s",
                p->space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? "global "
                : p->space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? "local "
                : p->space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant "
                                                             : "",
                p->known ? p->type : "?", p->name);
}

static void check_parameters(trial *t, const user_program *program) {
    scope *const s = &t->cl;
    cl_uint count = 0;
    if (!CHECK(s, clGetKernelInfo, t->kernel.handle, CL_KERNEL_NUM_ARGS, sizeof count, &count,
               NULL)) {
        return;
    }
    text declared = {0};
    cl_uint first_mismatch = count;
    for (cl_uint i = 0; i < count; i++) {
        const parameter p = parameter_at(t->kernel.handle, i);
        text_join(&declared, ", ", "");
        add_declaration(&declared, &p);
        if (i < MIN(first_mismatch, program->argument_count) && p.known &&
            !matches(&p, &program->arguments[i])) {
            first_mismatch = i;
        }
    }
    if (count != program->argument_count) {
        scope_fail(s, STATUS_ERROR, "%s(%s) takes %u arguments, and --arg gives %zu", program->name,
                   text_string(&declared), count, program->argument_count);
    } else if (first_mismatch < count) {
        const parameter wanted = parameter_at(t->kernel.handle, first_mismatch);
        scope_fail(s, STATUS_ERROR, "--arg %s does not match argument %u of %s(%s)%s",
                   program->arguments[first_mismatch].typed, first_mismatch + 1, program->name,
                   text_string(&declared),
                   strncmp(wanted.type, "image", 5) == 0 ? ". Images are not supported." : "");
    }
    s->failure.nothing_ran = !scope_ok(s);
    text_free(&declared);
}

static void check_resources(trial *t, const binding *b) {
    scope *const s = &t->cl;
    size_t required[3] = {0};
    cl_ulong local_bytes = 0;
    CHECK(s, clGetKernelWorkGroupInfo, t->kernel.handle, s->session->id,
          CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL);
    CHECK(s, clGetKernelWorkGroupInfo, t->kernel.handle, s->session->id, CL_KERNEL_LOCAL_MEM_SIZE,
          sizeof local_bytes, &local_bytes, NULL);
    for (int d = 0; d < 3 && required[0] > 0; d++) {
        const extent *const local = &b->which.local;
        if (local->dimensions == 0 ||
            (int64_t)required[d] != (d < local->dimensions ? local->size[d] : 1)) {
            scope_fail(s, STATUS_SKIPPED, "the kernel requires the local size %zux%zux%zu",
                       required[0], required[1], required[2]);
        }
    }
    if (local_bytes > (cl_ulong)t->device->local_memory_bytes) {
        scope_fail(s, STATUS_SKIPPED, "needs %s of local memory, and the device has %s",
                   readable_bytes((int64_t)local_bytes).s,
                   readable_bytes(t->device->local_memory_bytes).s);
    }
}

// Reals are in [0.5, 1): random bits would hold NaNs, and sums of mixed signs cancel.
static void generate_reals(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    const int64_t bytes = ((const scalar_type *)self->context)->bytes;
    for (size_t i = 0; i < count; i++) {
        const uint32_t word = random_word(self->seed, first + i);
        out[i] = bytes == 2            ? (word & 0x03ff03ffU) | 0x38003800U
                 : bytes == 4          ? (word & 0x007fffffU) | 0x3f000000U
                 : (first + i) % 2 > 0 ? (word & 0x000fffffU) | 0x3fe00000U
                                       : word;
    }
}

static void read_piece(scope *s, void *context, int64_t position, int64_t bytes, void *memory) {
    const argument *const a = context;
    if (!os_read_at(a->input_file, memory, (size_t)bytes, position)) {
        scope_fail(s, STATUS_ERROR, "the input file of --arg %s can no longer be read", a->typed);
    }
}

static buffer *input_for(trial *t, const argument *a, size_t index) {
    buffer *const input = trial_buffer(t, MEMORY_DEVICE, argument_bytes(a, t->p->global));
    const uint32_t seed = random_word(1, index);
    if (a->input_file >= 0) {
        ring_send(&t->cl, whole(input), &(piece_handler){read_piece, (void *)a, false});
    } else {
        const pattern data = a->type->kind == KIND_REAL ? (pattern){generate_reals, seed, a->type}
                                                        : pattern_random(seed);
        contents_store(&t->cl, whole(input), &data, BY_TRANSFER);
    }
    return input;
}

void binding_set(binding *b, trial *t, const user_program *program) {
    check_parameters(t, program);
    const int64_t group = t->p->local > 0 ? t->p->local : MIN(t->p->global, t->device->max_local);
    for (size_t i = 0; i < program->argument_count && scope_ok(&t->cl); i++) {
        const argument *const a = &program->arguments[i];
        if (!argument_is_buffer(a)) {
            trial_add_value(t, a->role == ROLE_VALUE ? a->value : NULL,
                            (size_t)argument_bytes(a, group));
            continue;
        }
        b->originals[i] = a->role == ROLE_INOUT ? input_for(t, a, i) : NULL;
        b->buffers[i] = a->role == ROLE_IN
                            ? input_for(t, a, i)
                            : trial_buffer(t, MEMORY_DEVICE, argument_bytes(a, t->p->global));
        if (a->role != ROLE_IN) {
            trial_expect(
                t, (expectation){whole(b->buffers[i]), .poison = USER_POISON, .name = a->typed});
        }
        // The user's kernel knows nothing of guard bands, so it gets the part between them.
        trial_add_buffer(t, span_in_sub_buffer(&t->cl, whole(b->buffers[i])).buffer);
    }
    check_resources(t, b);
}

void binding_restore(const binding *b, trial *t, const user_program *program) {
    for (size_t i = 0; i < program->argument_count; i++) {
        cl_event event = NULL;
        if (b->originals[i]) {
            enqueue_copy(&t->cl, whole(b->originals[i]), whole(b->buffers[i]), &event);
        }
        scope_await(&t->cl, &event);
    }
}
