#include "tune/planning.h"

#include <inttypes.h>

static bool is_within(const extent *e, int64_t least) {
    bool within = true;
    for (int d = 0; d < e->dimensions; d++) {
        within &= e->size[d] >= least;
    }
    return within;
}

static void plan_sizes(plan *out, const char *what, const extent *e, int64_t least) {
    if (!is_within(e, least)) {
        text spelled = {0};
        extent_add(&spelled, e);
        plan_skip(out, "the %s comes to %s", what, spelled.bytes);
        text_free(&spelled);
    }
}

static void plan_work_group(plan *out, const kernel_case *c) {
    for (int d = 0; d < c->local.dimensions; d++) {
        const int64_t size = c->local.size[d];
        if (c->local.dimensions != c->global.dimensions) {
            plan_skip(out, "the local size has %d dimensions and the global size %d",
                      c->local.dimensions, c->global.dimensions);
        } else if (size > out->device->max_local_per_dimension[d]) {
            plan_skip(out,
                      "local size %" PRId64
                      " in dimension %d is above the device's limit of %" PRId64,
                      size, d, out->device->max_local_per_dimension[d]);
        } else if (c->global.size[d] % size != 0) {
            plan_skip(out,
                      "global size %" PRId64 " does not divide by local size %" PRId64
                      " in dimension %d",
                      c->global.size[d], size, d);
        }
    }
    if (c->offset.dimensions > 0 && c->offset.dimensions != c->global.dimensions) {
        plan_skip(out, "the global offset has %d dimensions and the global size %d",
                  c->offset.dimensions, c->global.dimensions);
    }
    out->p.global = extent_total(&c->global);
    out->p.local = extent_total(&c->local);
    if (out->p.global == INT64_MAX) {
        plan_skip(out, "the global size overflows 64 bits");
    }
    plan_launch(out);
}

// Returns the bytes that a run goes over.
static int64_t plan_memory(plan *out, const argument *a, int64_t work_items, bool follows_tuning) {
    const int64_t bytes = argument_bytes(a, work_items);
    // An image has a buffer on its way, and what is restored has an original.
    for (int copies = 1 + argument_is_image(a) + argument_is_restored(a); copies > 0; copies--) {
        plan_buffer(out, MEMORY_DEVICE, bytes);
    }
    if (a->role != ROLE_IN) { // the host compares two copies
        out->host_bytes = saturating_sum(out->host_bytes, saturating_product(bytes, 2));
    }
    // Or the point that needs most room for its partial results would seem fastest.
    if (a->role == ROLE_SUM || (a->role == ROLE_SCRATCH && follows_tuning)) {
        return 0;
    }
    out->p.size = MAX(out->p.size, bytes);
    out->bytes_moved =
        saturating_sum(out->bytes_moved, saturating_product(bytes, 1 + (a->role == ROLE_INOUT)));
    return bytes;
}

static void plan_arguments(plan *out, const user_program *program, const kernel_case *c) {
    int64_t footprint = 0;
    text problem = {0};
    for (size_t i = 0; i < program->argument_count; i++) {
        argument a;
        if (!case_argument(program, c, i, &a, &problem)) {
            plan_skip(out, "%s", problem.bytes);
        } else if (argument_is_memory(&a)) {
            const bool follows_tuning =
                a.bytes == 0 ? !program->global_states_problem
                             : form_follows_tuning(&program->forms[i], &program->macros);
            footprint = saturating_sum(
                footprint, plan_memory(out, &a, extent_total(&c->work_items), follows_tuning));
            out->problem = argument_needs_reference(&a) ? case_problem(program, c) : out->problem;
        }
        argument_free(&a);
    }
    text_free(&problem);
    if (footprint > 0) {
        plan_footprint(out, footprint);
    }
}

// Leaves `count` as it is if the option was not given.
static void plan_count(plan *out, kernel_case *c, const char *option_name, const typed_formula *f,
                       int64_t *count) {
    if (f->typed) {
        *count = case_evaluate(c, option_name, f);
        if (*count <= 0 && !c->faulty_option) {
            plan_skip(out, "the expression of --%s comes to %" PRId64, option_name, *count);
        }
    }
}

void plan_case(plan *out, const user_program *program, kernel_case c) {
    if (!c.faulty_option) {
        plan_sizes(out, "local size", &c.local, 1);
        plan_sizes(out, "global size", &c.global, 1);
        plan_sizes(out, "global offset", &c.offset, 0);
    }
    if (!c.faulty_option && out->skip.length == 0) {
        plan_work_group(out, &c);
        plan_arguments(out, program, &c);
        plan_count(out, &c, "bytes-moved", &program->bytes_moved, &out->bytes_moved);
        plan_count(out, &c, "flops", &program->flops, &out->operations);
        plan_count(out, &c, "ops", &program->ops, &out->operations);
    }
    if (c.faulty_option) {
        plan_skip(out, "the expression of --%s %s", c.faulty_option, fault_words(c.fault));
    }
}
