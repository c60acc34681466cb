#include "tune/binding.h"

#include "opencl/ring.h"
#include "tune/headers.h"
#include "tune/parameters.h"
#include "tune/replica_data.h"
#include "tune/spelling.h"

static void check_resources(trial *t, const extent *local) {
    scope *const s = &t->cl;
    size_t required[3] = {0};
    cl_ulong local_bytes = 0;
    CHECK(s, clGetKernelWorkGroupInfo, t->kernel.handle, s->session->id,
          CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL);
    CHECK(s, clGetKernelWorkGroupInfo, t->kernel.handle, s->session->id, CL_KERNEL_LOCAL_MEM_SIZE,
          sizeof local_bytes, &local_bytes, NULL);
    for (int d = 0; d < 3 && required[0] > 0; d++) {
        if (local->dimensions == 0 ||
            (int64_t)required[d] != (d < local->dimensions ? local->size[d] : 1)) {
            scope_fail(s, FAILURE_UNSUPPORTED, "the kernel requires the local size %zux%zux%zu",
                       required[0], required[1], required[2]);
        }
    }
    if (local_bytes > (cl_ulong)t->device->local_memory_bytes) {
        scope_fail(s, FAILURE_UNSUPPORTED, "needs %s of local memory, and the device has %s",
                   readable_bytes((int64_t)local_bytes).s,
                   readable_bytes(t->device->local_memory_bytes).s);
    }
}

typedef struct {
    const argument *of;
    const filling *contents;
    size_t index;
} filler;

uint32_t binding_seed(size_t index) {
    return random_word(1, index);
}

static void fill_piece(scope *s, void *context, int64_t position, int64_t bytes, void *memory) {
    const filler *const f = context;
    if (!filling_write(f->contents, f->of->type.scalar, binding_seed(f->index), position, bytes,
                       memory)) {
        scope_fail(s, FAILURE_FILE, "a file of --arg %s can no longer be read", f->of->typed);
    }
}

static cl_image_format format_of(const argument *a) {
    // By number_kind, and then by the size of a lane: 1, 2 or 4 bytes.
    static const cl_channel_type PLAIN[][3] = {
        {CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32},
        {CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32},
        {0, CL_HALF_FLOAT, CL_FLOAT}};
    static const cl_channel_type NORMALIZED[][3] = {{CL_SNORM_INT8, CL_SNORM_INT16},
                                                    {CL_UNORM_INT8, CL_UNORM_INT16}};
    const scalar_type *const lane = a->type.scalar;
    return (cl_image_format){(cl_channel_order[]){CL_R, CL_RG, CL_RGBA}[a->type.lanes / 2],
                             (a->normalized ? NORMALIZED : PLAIN)[lane->kind][lane->bytes / 2]};
}

static void send_input(trial *t, const argument *a, size_t index, buffer *to) {
    trace *const record = scope_trace(&t->cl);
    if (record) {
        const filled data = {&a->input, a->type.scalar, binding_seed(index), to->bytes, record};
        const pattern input = filled_pattern(&data);
        trace_store(record, traced_region(whole(to)), &input);
    } else {
        ring_send(&t->cl, whole(to),
                  &(piece_handler){fill_piece, &(filler){a, &a->input, index}, false});
    }
}

static void add_memory(binding *b, trial *t, size_t index) {
    const argument *const a = &b->arguments[index];
    slot *const made = &b->slots[index];
    const int64_t bytes = argument_bytes(a, extent_total(&b->which.work_items));
    made->original = argument_is_restored(a) ? trial_buffer(t, MEMORY_DEVICE, bytes) : NULL;
    made->memory = trial_buffer(t, MEMORY_DEVICE, bytes);
    trace_name(made->original ? made->original->traced : NULL, "original");
    trace_name(made->memory->traced, a->role == ROLE_IN ? "input" : "output");
    if (a->role == ROLE_IN || made->original) {
        send_input(t, a, index, made->original ? made->original : made->memory);
    }
    if (!argument_is_image(a)) {
        // The user's kernel knows nothing of guard bands, so it gets the part between them.
        trial_add_buffer(t, span_in_sub_buffer(&t->cl, whole(made->memory)).buffer);
        return;
    }
    const int64_t *const size = a->image.size;
    made->picture = image_create(&t->cl, format_of(a), (size_t)size[0], (size_t)size[1],
                                 (size_t)MAX(size[2], 1));
    kernel_add_image(&t->cl, &t->kernel, &made->picture);
    if (a->role == ROLE_IN) {
        binding_send_image(b, t, index);
    }
}

static void add_arguments(binding *b, trial *t) {
    const kernel_case *const c = &b->which;
    const int64_t group = c->local.dimensions > 0
                              ? extent_total(&c->local)
                              : MIN(extent_total(&c->global), t->device->max_local);
    bool any_output = false;
    for (size_t i = 0; i < b->count; i++) {
        any_output |= argument_is_output(&b->arguments[i]);
    }
    for (size_t i = 0; i < b->count && scope_goes_on(&t->cl); i++) {
        const argument *const a = &b->arguments[i];
        b->slots[i].watched = any_output ? argument_is_output(a) : a->role == ROLE_SCRATCH;
        if (argument_is_memory(a)) {
            add_memory(b, t, i);
        } else if (a->role == ROLE_SAMPLER) {
            kernel_add_sampler(&t->cl, &t->kernel, a->normalized,
                               CL_ADDRESS_NONE + (cl_addressing_mode)a->addressing,
                               a->linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST);
        } else {
            trial_add_value(t, a->value.bytes, (size_t)argument_bytes(a, group));
        }
    }
}

static void release_arguments(scope *s, void *resource) {
    (void)s;
    binding *const b = resource;
    for (size_t i = 0; i < b->count; i++) {
        argument_free(&b->arguments[i]);
    }
}

static work_shape shape_of_case(const kernel_case *c) {
    work_shape made = {.dimensions = (cl_uint)c->global.dimensions};
    for (cl_uint d = 0; d < made.dimensions; d++) {
        made.global[d] = (size_t)c->global.size[d];
        made.local[d] = (size_t)c->local.size[d];
        made.offset[d] = (size_t)c->offset.size[d];
    }
    return made;
}

void binding_open(binding *b, trial *t, const user_program *program, const kernel_case *c) {
    scope *const s = &t->cl;
    *b = (binding){program, *c, .count = program->argument_count};
    scope_own(s, release_arguments, b);
    text words = {0};
    for (size_t i = 0; i < b->count; i++) {
        if (!case_argument(program, c, i, &b->arguments[i], &words)) {
            scope_fail(s, FAILURE_ARGUMENTS, "%s", words.bytes);
        }
    }
    text_clear(&words);
    text standalone = {0};
    if (scope_trace(s)) {
        add_with_headers(&standalone, c->source->path, text_string(&c->source->code));
    }
    case_add_build_options(program, c, !scope_trace(s), &words);
    t->kernel = kernel_build(s, text_string(scope_trace(s) ? &standalone : &c->source->named),
                             words.bytes, c->kernel, shape_of_case(c));
    text_free(&standalone);
    parameters_check(s, &t->kernel, c, words.bytes, b->arguments, b->count);
    text_free(&words);
    add_arguments(b, t);
    check_resources(t, &c->local);
    binding_set_guards(b, t, false);
}

void binding_send_image(const binding *b, trial *t, size_t index) {
    if (argument_is_image(&b->arguments[index])) {
        image_store(&t->cl, &b->slots[index].picture, b->slots[index].memory);
    }
}

void binding_fetch_image(const binding *b, trial *t, size_t index) {
    if (argument_is_image(&b->arguments[index])) {
        image_fetch(&t->cl, &b->slots[index].picture, b->slots[index].memory);
    }
}

void binding_restore(const binding *b, trial *t) {
    for (size_t i = 0; i < b->count; i++) {
        if (b->slots[i].original) {
            cl_event event = NULL;
            enqueue_copy(&t->cl, whole(b->slots[i].original), whole(b->slots[i].memory), &event);
            scope_await(&t->cl, &event);
            binding_send_image(b, t, i);
        }
    }
}

void binding_poison(const binding *b, trial *t, uint8_t poison) {
    const pattern poisoned = pattern_repeating(&poison, 1);
    for (size_t i = 0; i < b->count && scope_goes_on(&t->cl); i++) {
        if (b->arguments[i].role == ROLE_OUT || b->arguments[i].role == ROLE_SCRATCH) {
            contents_store(&t->cl, whole(b->slots[i].memory), &poisoned, BY_TRANSFER);
            binding_send_image(b, t, i);
        }
    }
}

void binding_run(const binding *b, trial *t) {
    binding_restore(b, t);
    cl_event ran = NULL;
    kernel_launch(&t->cl, &t->kernel, &ran);
    scope_await(&t->cl, &ran);
    session_step(t->cl.session);
}

bool binding_find_guard(const binding *b, size_t index, band which, bool high, span *where,
                        pattern *data) {
    const argument *const a = &b->arguments[index];
    buffer *const memory = b->slots[index].memory;
    if (!memory || argument_is_image(a)) {
        return false;
    }
    unsigned char value[sizeof(uint64_t)];
    scalar_store(a->type.scalar, filling_extreme(&a->input, a->type.scalar, high), value);
    *data = pattern_repeating(value, (size_t)a->type.scalar->bytes);
    *where = (span){memory, which == BAND_AFTER ? memory->bytes : -memory->guard_bytes,
                    memory->guard_bytes};
    return true;
}

void binding_set_guard(const binding *b, trial *t, size_t index, band which, bool high) {
    span where;
    pattern data;
    if (scope_ok(&t->cl) && binding_find_guard(b, index, which, high, &where, &data)) {
        contents_store(&t->cl, where, &data, BY_TRANSFER);
    }
}

void binding_set_guards(const binding *b, trial *t, bool high) {
    for (size_t i = 0; i < b->count; i++) {
        binding_set_guard(b, t, i, BAND_BEFORE, high);
        binding_set_guard(b, t, i, BAND_AFTER, high);
    }
}

void binding_check_guards(const binding *b, trial *t, bool high) {
    text name = {0};
    for (size_t i = 0; i < b->count; i++) {
        span where;
        pattern data;
        for (band which = BAND_BEFORE; which <= BAND_AFTER && scope_ok(&t->cl) &&
                                       binding_find_guard(b, i, which, high, &where, &data);
             which++) {
            text_clear(&name);
            text_printf(&name, "the guard band %s %.200s", which == BAND_AFTER ? "after" : "before",
                        b->arguments[i].typed);
            contents_check(&t->cl, where, &data, BY_TRANSFER, name.bytes, USER_POISON);
        }
    }
    text_free(&name);
}

static snapshot fetch(const argument *a, trial *t, buffer *from) {
    snapshot taken = snapshot_make(a->type.scalar, from->bytes, a->has_idle_lanes);
    ring_wipe(&t->cl, from->bytes, USER_POISON);
    contents_fetch(&t->cl, whole(from), taken.data);
    return taken;
}

snapshot binding_fetch(const binding *b, trial *t, size_t index) {
    binding_fetch_image(b, t, index);
    snapshot taken = fetch(&b->arguments[index], t, b->slots[index].memory);
    if (b->arguments[index].role == ROLE_SUM) {
        snapshot_add_up(&taken);
    }
    return taken;
}

snapshot binding_original(const binding *b, trial *t, size_t index) {
    return fetch(&b->arguments[index], t, b->slots[index].original);
}

snapshot binding_expected(const binding *b, trial *t, size_t index) {
    const argument *const a = &b->arguments[index];
    const int64_t bytes =
        a->role == ROLE_SUM ? a->type.scalar->bytes : b->slots[index].memory->bytes;
    snapshot made = snapshot_make(a->type.scalar, bytes, a->has_idle_lanes);
    fill_piece(&t->cl, &(filler){a, &a->expected, index}, 0, bytes, made.data);
    if (a->role == ROLE_SUM) {
        snapshot_add_up(&made);
    }
    return made;
}
