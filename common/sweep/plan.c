#include "sweep/plan.h"

#include <inttypes.h>

#include "base/units.h"

// Memory of 0.1 GB/s gets through three such buffers in about 0.1 s.
#define FIRST_BYTES (4 * MIB)

// A processor has no watchdog, and needs all of `large` to get beyond its caches.
bool plan_may_resize(const plan *self) {
    const axis_set needed = HAS(AXIS_SIZE) | HAS(AXIS_GLOBAL);
    return (self->asked.defaults & needed) == needed && self->asked.size != ABSENT &&
           !device_is_processor(self->device);
}

static void complete(plan *self) {
    self->p = self->asked;
    self->p.size = self->fit.bytes > 0 ? self->fit.bytes : self->p.size;
    self->p.local = self->fit.local > 0 ? self->fit.local : self->p.local;
    self->batch = 1;
    self->build_options = USUAL_BUILD_OPTIONS;
    self->benchmark->plan(self);
    const int64_t memory_bytes = self->device->memory_bytes;
    if (memory_bytes > 0 && self->device_bytes > memory_bytes) {
        plan_skip(self, "needs %s of device memory, and the device has %s",
                  readable_bytes(self->device_bytes).s, readable_bytes(memory_bytes).s);
    }
    const bool times_a_buffer = self->bytes_moved > 0 && self->events && self->leeway.planned == 0;
    if (times_a_buffer && plan_may_resize(self) && self->p.size > FIRST_BYTES) {
        self->leeway = (leeway){.axis = AXIS_SIZE,
                                .planned = self->p.size,
                                .first = FIRST_BYTES,
                                .usual = self->p.size,
                                .most = MAX(self->p.size, self->leeway.most)};
    }
}

plan plan_of(const benchmark *b, const device_info *device, bool quick, const point *p) {
    plan self = {.benchmark = b, .device = device, .quick = quick, .asked = *p};
    complete(&self);
    return self;
}

static fitted_columns columns_of(const point *p) {
    return (fitted_columns){.bytes = p->size, .global_size = p->global, .local_size = p->local};
}

plan plan_fit(const plan *planned, fitting fit) {
    plan self = {.benchmark = planned->benchmark,
                 .device = planned->device,
                 .quick = planned->quick,
                 .index = planned->index,
                 .asked = planned->asked,
                 .fit = fit};
    complete(&self);
    params_add_planned(&self.params, columns_of(&planned->p), columns_of(&self.p));
    return self;
}

plan plan_make(const sweep *s, int64_t index) {
    const point p = sweep_point(s, index);
    plan self = plan_of(s->benchmark, s->device, s->quick, &p);
    self.index = index;
    return self;
}

void plan_free(plan *self) {
    text_free(&self->params);
    text_free(&self->arguments);
    text_free(&self->skip);
}

int64_t power_of_two_from(int64_t count) {
    int64_t power = 1;
    while (power < count) {
        power *= 2;
    }
    return power;
}

void plan_skip(plan *self, const char *format, ...) {
    if (self->skip.length == 0) {
        va_list args;
        va_start(args, format);
        text_vprintf(&self->skip, format, args);
        va_end(args);
    }
}

void plan_buffer(plan *self, memory_kind kind, int64_t bytes) {
    const device_info *const device = self->device;
    const int64_t total = saturating_sum(bytes, 2 * device->guard_bytes);
    if (!device_has_memory(device, kind)) {
        plan_skip(self, "the device has no %s memory", memory_name(kind).s);
    }
    if (kind != MEMORY_PAGEABLE && device->max_buffer_bytes > 0 &&
        total > device->max_buffer_bytes) {
        plan_skip(self,
                  "needs a buffer of %s (%" PRId64 " bytes with its guard bands), and the device's "
                  "largest is %s (%" PRId64 " bytes)",
                  readable_bytes(bytes).s, total, readable_bytes(device->max_buffer_bytes).s,
                  device->max_buffer_bytes);
    }
    if (!memory_is_host_side(kind)) {
        self->device_bytes = saturating_sum(self->device_bytes, total);
    }
    const bool device_only = kind == MEMORY_DEVICE && !(device->traits & TRAIT_HOST_MEMORY);
    // COPY_HOST_PTR needs its source too, while the buffer is made.
    const int64_t host_copies = device_only ? 0 : kind == MEMORY_COPY_HOST_PTR ? 2 : 1;
    self->host_bytes = saturating_sum(self->host_bytes, saturating_product(total, host_copies));
}

void plan_device_side_only(plan *self) {
    if (memory_is_host_side(self->p.memory)) {
        plan_skip(self, "%s memory is only the host's side of a read or a write",
                  memory_name(self->p.memory).s);
    }
}

void plan_exact_floats(plan *self) {
    if (!(self->device->traits & TRAIT_ROUNDS_TO_NEAREST)) {
        plan_skip(self, "the device does not round to nearest, so its floats cannot be checked");
    }
}

void plan_whole_words(plan *self) {
    if (self->p.size % 4 != 0) {
        plan_skip(self, "%" PRId64 " bytes are no whole number of 4-byte elements", self->p.size);
    }
}

void plan_launch(plan *self) {
    const point *const p = &self->p;
    const int64_t limit = variant_has_axis(self->benchmark, p->variant, AXIS_LOCAL)
                              ? axis_most_local(self->device)
                              : self->device->max_local;
    self->events |= COMMANDS_KERNEL;
    if (p->local > limit) {
        plan_skip(self, "local size %" PRId64 " is above the device's limit of %" PRId64, p->local,
                  limit);
    } else if (p->local > 0 && p->global % p->local != 0) {
        plan_skip(self, "global size %" PRId64 " does not divide by local size %" PRId64, p->global,
                  p->local);
    } else if (self->device->address_bits < 64 && p->global > UINT32_MAX) {
        plan_skip(self, "global size %" PRId64 " is too large for a 32-bit device", p->global);
    }
}

void plan_crossing(plan *self) {
    // A driver may first copy pageable memory, and its event may leave that out: NVIDIA's gives a
    // pageable write of 1 MiB the speed of a pinned one. Sharing the host's memory is no safeguard.
    self->host_timed |= self->p.memory != MEMORY_PINNED && !device_is_processor(self->device);
}

void plan_footprint(plan *self, int64_t bytes) {
    // At twice the cache's size, up to half of the accesses can still hit.
    if (bytes / 2 <= device_cache_bytes(self->device)) {
        self->notes |= NOTE_CACHE_SIZED;
    }
}

void plan_room_to_grow(plan *self, int64_t most_bytes) {
    if (self->quick && self->asked.size == device_large_bytes(self->device, true)) {
        self->leeway.most = MIN(most_bytes, device_roomy_bytes(self->device));
    }
}

static int64_t divide_up(int64_t a, int64_t b) {
    return a / b + (a % b != 0);
}

// Completes whichever of global and unroll is missing. False when the sizes do not divide.
static bool divide_work(plan *self, bool any_size) {
    point *const p = &self->p;
    const bool unroll_known = p->unroll != ABSENT;
    const int64_t known = unroll_known ? p->unroll : p->global;
    const int64_t step_bytes = saturating_product(known, 4 * p->width);
    if (any_size) {
        plan_whole_words(self);
    } else if (p->size % step_bytes != 0) {
        plan_skip(self,
                  "%" PRId64 " bytes do not divide by %s %" PRId64 " x width %" PRId64 " x 4 bytes",
                  p->size, unroll_known ? "unroll" : "global size", known, p->width);
        return false;
    }
    const int64_t other = divide_up(p->size, step_bytes);
    if (!unroll_known) {
        p->unroll = other;
    } else if (p->global == ABSENT) {
        // The driver can only choose a local size that divides the global one, so give it a choice.
        const int64_t group = p->local > 0 ? p->local : MIN(other, 256);
        p->global = any_size ? divide_up(other, group) * group : other;
    } else if (any_size ? p->global < other : p->global != other) {
        plan_skip(self,
                  "%" PRId64 " bytes at unroll %" PRId64 " and width %" PRId64
                  " take a global size of %" PRId64 ", not %" PRId64,
                  p->size, p->unroll, p->width, other, p->global);
        return false;
    }
    return true;
}

bool plan_width(plan *self) {
    const int64_t width = self->p.width;
    const bool exists = width <= 16 && (width & (width - 1)) == 0;
    if (!exists) {
        plan_skip(self, "vector width %" PRId64 " is not 1, 2, 4, 8 or 16", width);
    }
    return exists;
}

void plan_shape(plan *self, int buffers, bool any_size) {
    point *const p = &self->p;
    // Plain stores go unnamed, so their rows match those of files that have no other kind.
    p->store = p->store == STORE_PLAIN ? ABSENT : p->store;
    if (!plan_width(self)) {
        return;
    }
    if (p->size == ABSENT) {
        const int64_t size =
            saturating_product(saturating_product(p->global, p->unroll), 4 * p->width);
        if (size > AXIS_MOST) {
            plan_skip(self, "global size x unroll x width x 4 is beyond any memory");
            return;
        }
        p->size = size;
    }
    if (!divide_work(self, any_size)) {
        return;
    }
    plan_launch(self);
    for (int i = 0; i < buffers; i++) {
        plan_buffer(self, device_side_of(p->memory), p->size);
    }
    self->bytes_moved = p->size * buffers;
    plan_footprint(self, self->bytes_moved);
}

void plan_add_command(const plan *self, text *out) {
    const variant *const v = &self->benchmark->variants[self->p.variant];
    text_printf(out, "clsweep-%s", self->benchmark->name);
    if (self->benchmark->variants[1].name) {
        text_add(out, " --variant ");
        text_add_shell_word(out, v->name);
    }
    for (axis_id id = 0; id < benchmark_axis_count(self->benchmark); id++) {
        const axis *const a = benchmark_axis(self->benchmark, id);
        if (!a->values && (v->axes & HAS(id)) && self->p.at[id] != ABSENT) {
            text_printf(out, " --%s %s", a->name, axis_spell(a, self->p.at[id]).s);
        }
    }
    text_add(out, text_string(&self->arguments));
}

bool plan_has_program(const plan *planned) {
    const benchmark *const b = planned->benchmark;
    return (b->source || b->tuning) && planned->skip.length == 0 &&
           !b->variants[planned->p.variant].on_host;
}

void plan_add_program(const plan *planned, text *source, text *options) {
    const benchmark *const b = planned->benchmark;
    if (b->tuning) {
        b->tuning->add_program(planned, source, options);
    } else {
        b->source(planned, source);
        text_add(options, planned->build_options);
    }
}

uint64_t plan_program_hash(const plan *planned) {
    if (!plan_has_program(planned)) {
        return 0;
    }
    text source = {0};
    text options = {0};
    plan_add_program(planned, &source, &options);
    const uint64_t hash = hash_string(hash_string(0, text_string(&options)), text_string(&source));
    text_free(&source);
    text_free(&options);
    return hash | 1;
}
