#include "tune/binding.h"

#include <stdlib.h>

#include "measure/contents.h"
#include "opencl/ring.h"
#include "tune/parameters.h"
#include "tune/spelling.h"

// Returns the local memory that it needs.
static int64_t check_resources(trial *t, const kernel *k, const extent *local) {
    scope *const s = &t->cl;
    size_t required[3] = {0};
    cl_ulong local_bytes = 0;
    CHECK(s, clGetKernelWorkGroupInfo, k->handle, s->session->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
          sizeof required, required, NULL);
    CHECK(s, clGetKernelWorkGroupInfo, k->handle, s->session->id, CL_KERNEL_LOCAL_MEM_SIZE,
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
    return (int64_t)local_bytes;
}

filled binding_input(const binding *b, size_t index) {
    const slot *const one = &b->slots[index];
    return (filled){.of = &one->is,
                    .with = &one->is.input,
                    .seed = random_word(1, index),
                    .bytes = one->memory->bytes};
}

filled binding_expectation(const binding *b, size_t index) {
    filled data = binding_input(b, index);
    const argument *const a = data.of;
    data.with = &a->expected;
    if (a->role == ROLE_SUM) {
        data.bytes = a->layout.is_struct ? a->layout.bytes : a->type.scalar->bytes;
    }
    return data;
}

static void fill_piece(scope *s, void *context, int64_t position, int64_t bytes, void *memory) {
    const filled *const data = context;
    if (!filled_write(data, position, bytes, memory)) {
        scope_fail(s, FAILURE_FILE, "a file of %s can no longer be read", data->of->title);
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

static void send_input(const binding *b, trial *t, size_t index, buffer *to) {
    filled data = binding_input(b, index);
    data.record = scope_trace(&t->cl);
    if (data.record) {
        const pattern input = filled_pattern(&data);
        trace_store(data.record, traced_region(whole(to)), &input);
    } else {
        ring_send(&t->cl, whole(to), &(piece_handler){.handle = fill_piece, .context = &data});
    }
}

static void send_image(const binding *b, trial *t, size_t index) {
    if (argument_is_image(&b->slots[index].is)) {
        image_store(&t->cl, &b->slots[index].picture, b->slots[index].memory);
    }
}

// An earlier point may have left the same input, and seen that it was unchanged. Until this point
// has seen that too, the buffer counts as holding anything.
static void acquire_input(binding *b, trial *t, size_t index, int64_t bytes) {
    slot *const made = &b->slots[index];
    const uint64_t parts[] = {b->which.of->number, index, made->is.typed_hash};
    const uint64_t hash = hash_bytes(0, parts, sizeof parts);
    const pattern token = pattern_repeating(&hash, sizeof hash);
    made->contents = pattern_identity(&token);
    made->memory = buffer_acquire(&t->cl, MEMORY_DEVICE, bytes, &token);
    trace_name(made->memory->traced, "input");
    if (!made->memory->contents) {
        send_input(b, t, index, made->memory);
    }
    made->memory->contents = 0;
}

static void make_memory(binding *b, trial *t, size_t index) {
    slot *const made = &b->slots[index];
    const argument *const a = &made->is;
    const int64_t bytes = instance_bytes(&b->which, index, a);
    if (a->role == ROLE_IN) {
        acquire_input(b, t, index, bytes);
    } else {
        made->original = argument_is_restored(a) ? trial_buffer(t, MEMORY_DEVICE, bytes) : NULL;
        made->memory = trial_buffer(t, MEMORY_DEVICE, bytes);
        trace_name(made->original ? made->original->traced : NULL, "original");
        trace_name(made->memory->traced, "output");
    }
    if (made->original) {
        send_input(b, t, index, made->original);
    }
    if (!argument_is_image(a)) {
        made->inner = buffer_part(&t->cl, whole(made->memory));
        return;
    }
    const int64_t *const size = a->image.size;
    made->picture = image_create(&t->cl, format_of(a), (size_t)size[0], (size_t)size[1],
                                 (size_t)MAX(size[2], 1));
    if (a->role == ROLE_IN) {
        send_image(b, t, index);
    }
}

static void add_buffer(binding *b, trial *t, size_t launch, const launch_argument *given) {
    const slot *const one = &b->slots[given->operand];
    window part;
    text problem = {0};
    if (!instance_window(&b->which, launch, given, &one->is, &part, &problem)) {
        scope_fail(&t->cl, FAILURE_ARGUMENTS, "%s", problem.bytes);
    }
    text_free(&problem);
    kernel_add_buffer(&t->cl, &b->kernels[launch],
                      part.bytes == one->memory->bytes
                          ? one->inner
                          : buffer_part(&t->cl, (span){.buffer = one->memory,
                                                       .offset = part.offset,
                                                       .bytes = part.bytes}));
}

static void add_arguments(binding *b, trial *t, size_t launch) {
    const case_launch *const l = &instance_routine(&b->which)->launches[launch];
    const geometry g = instance_geometry(&b->which, launch);
    const int64_t group = g.local.dimensions > 0
                              ? extent_total(&g.local)
                              : MIN(extent_total(&g.global), t->device->max_local);
    kernel *const k = &b->kernels[launch];
    for (size_t i = 0; i < l->argument_count && scope_goes_on(&t->cl); i++) {
        const size_t index = l->arguments[i].operand;
        if (index == NULL_OPERAND) {
            kernel_add_value(&t->cl, k, NULL, sizeof(cl_mem));
            continue;
        }
        const argument *const a = &b->slots[index].is;
        if (argument_is_memory(a) && !b->slots[index].memory) {
            make_memory(b, t, index);
        }
        if (argument_is_image(a)) {
            kernel_add_image(&t->cl, k, &b->slots[index].picture);
        } else if (argument_is_memory(a)) {
            add_buffer(b, t, launch, &l->arguments[i]);
        } else if (a->role == ROLE_SAMPLER) {
            kernel_add_sampler(&t->cl, k, a->normalized,
                               CL_ADDRESS_NONE + (cl_addressing_mode)a->addressing,
                               a->linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST);
        } else {
            kernel_add_value(&t->cl, k, a->value.bytes, (size_t)argument_bytes(a, group));
            b->local_bytes += a->role == ROLE_LOCAL;
        }
    }
    const int64_t local_bytes = check_resources(t, k, &g.local);
    b->local_bytes = MAX(b->local_bytes, local_bytes);
}

static work_shape shape_of(const geometry *g) {
    work_shape made = {.dimensions = (cl_uint)g->global.dimensions};
    for (cl_uint d = 0; d < made.dimensions; d++) {
        made.global[d] = (size_t)g->global.size[d];
        made.local[d] = (size_t)g->local.size[d];
        made.offset[d] = (size_t)g->offset.size[d];
    }
    return made;
}

static void build_kernel(binding *b, trial *t, size_t launch, const char *source,
                         const char *options) {
    scope *const s = &t->cl;
    const case_launch *const l = &instance_routine(&b->which)->launches[launch];
    const geometry g = instance_geometry(&b->which, launch);
    kernel_call call = {.built = &b->kernels[launch],
                        .name = instance_kernel(&b->which, launch),
                        .source = source,
                        .options = options,
                        .count = l->argument_count,
                        .is_one_of_several = b->launches > 1};
    const int64_t build_ns = s->build_ns;
    b->kernels[launch] = launch > 0 && scope_trace(s)
                             ? kernel_beside(s, b->kernels, call.name, shape_of(&g))
                             : kernel_build(s, source, options, call.name, shape_of(&g));
    s->build_ns = launch > 0 ? build_ns : s->build_ns; // they share one program
    for (size_t i = 0; i < call.count; i++) {
        const size_t index = l->arguments[i].operand;
        call.arguments[i] = index == NULL_OPERAND ? NULL : &b->slots[index].is;
    }
    parameters_check(s, &call);
}

static void release_binding(scope *s, void *resource) {
    (void)s;
    binding *const b = resource;
    for (size_t i = 0; i < b->count; i++) {
        argument_free(&b->slots[i].is);
    }
    free(b->slots);
    free(b->kernels);
}

static void parse_operands(binding *b, scope *s) {
    text problem = {0};
    bool any_output = false;
    for (size_t i = 0; i < b->count; i++) {
        if (instance_takes(&b->which, i) &&
            !instance_argument(&b->which, i, &b->slots[i].is, &problem)) {
            scope_fail(s, FAILURE_ARGUMENTS, "%s", problem.bytes);
        }
        any_output |= argument_is_output(&b->slots[i].is);
    }
    for (slot *one = b->slots; WITHIN(one, b->slots, b->count); one++) {
        one->watched = any_output ? argument_is_output(&one->is) : one->is.role == ROLE_SCRATCH;
    }
    text_free(&problem);
}

void binding_open(binding *b, trial *t, const instance *which) {
    scope *const s = &t->cl;
    *b = (binding){.which = *which,
                   .count = which->of->operand_count,
                   .launches = instance_routine(which)->count};
    b->slots = allocate(b->count, sizeof *b->slots);
    b->kernels = allocate(b->launches, sizeof *b->kernels);
    scope_own(s, release_binding, b);
    parse_operands(b, s);
    text source = {0};
    text options = {0};
    instance_add_program(which, scope_trace(s) != NULL, &source, &options);
    for (size_t launch = 0; launch < b->launches && scope_goes_on(s); launch++) {
        build_kernel(b, t, launch, text_string(&source), options.bytes);
    }
    text_free(&source);
    text_free(&options);
    for (size_t launch = 0; launch < b->launches && scope_goes_on(s); launch++) {
        add_arguments(b, t, launch);
    }
    binding_set_guards(b, t, false);
}

void binding_fetch_image(const binding *b, trial *t, size_t index) {
    if (argument_is_image(&b->slots[index].is)) {
        image_fetch(&t->cl, &b->slots[index].picture, b->slots[index].memory);
    }
}

void binding_restore(const binding *b, trial *t) {
    for (size_t i = 0; i < b->count; i++) {
        if (b->slots[i].original) {
            cl_event event = NULL;
            enqueue_copy(&t->cl, whole(b->slots[i].original), whole(b->slots[i].memory), &event);
            scope_await(&t->cl, &event);
            send_image(b, t, i);
        }
    }
}

void binding_poison_one(const binding *b, trial *t, size_t index, uint8_t poison) {
    const slot *const one = &b->slots[index];
    if (!scope_goes_on(&t->cl) || (one->is.role != ROLE_OUT && one->is.role != ROLE_SCRATCH)) {
        return;
    }
    if (b->digests) {
        digest_poison(b->digests, &t->cl, whole(one->memory), poison);
    } else {
        const pattern poisoned = pattern_repeating(&poison, 1);
        contents_store(&t->cl, whole(one->memory), &poisoned, BY_TRANSFER);
    }
    send_image(b, t, index);
}

void binding_poison(const binding *b, trial *t, uint8_t poison) {
    for (size_t i = 0; i < b->count; i++) {
        binding_poison_one(b, t, i, poison);
    }
}

void binding_launch(const binding *b, trial *t) {
    for (size_t launch = 0; launch < b->launches && scope_goes_on(&t->cl); launch++) {
        kernel_launch(&t->cl, &b->kernels[launch], scope_event(&t->cl));
    }
}

void binding_run_launch(const binding *b, trial *t, size_t launch) {
    cl_event ran = NULL;
    kernel_launch(&t->cl, &b->kernels[launch], &ran);
    scope_await(&t->cl, &ran);
    session_step(t->cl.session);
}

void binding_run(const binding *b, trial *t) {
    binding_restore(b, t);
    for (size_t launch = 0; launch < b->launches; launch++) {
        binding_run_launch(b, t, launch);
    }
}

bool binding_find_guard(const binding *b, size_t index, band which, bool high, span *where,
                        pattern *data) {
    const argument *const a = &b->slots[index].is;
    buffer *const memory = b->slots[index].memory;
    if (!b->slots[index].inner || memory->guard_bytes == 0) {
        return false;
    }
    unsigned char value[sizeof(uint64_t)];
    scalar_store(a->type.scalar, input_extreme(a, high), value);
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

snapshot binding_fetch(const binding *b, trial *t, size_t index) {
    const slot *const one = &b->slots[index];
    snapshot taken = snapshot_make(&one->is.layout, one->memory->bytes);
    binding_fetch_image(b, t, index);
    ring_wipe(&t->cl, taken.bytes, USER_POISON);
    contents_fetch(&t->cl, whole(one->memory), taken.data);
    if (one->is.role == ROLE_SUM) {
        snapshot_add_up(&taken);
    }
    return taken;
}

static snapshot make_on_host(trial *t, filled data) {
    snapshot made = snapshot_make(&data.of->layout, data.bytes);
    fill_piece(&t->cl, &data, 0, data.bytes, made.data);
    return made;
}

snapshot binding_original(const binding *b, trial *t, size_t index) {
    return make_on_host(t, binding_input(b, index));
}

snapshot binding_expected(const binding *b, trial *t, size_t index) {
    snapshot made = make_on_host(t, binding_expectation(b, index));
    if (b->slots[index].is.role == ROLE_SUM) {
        snapshot_add_up(&made);
    }
    return made;
}
