#include "tune/planning.h"

#include <inttypes.h>

static void plan_sizes(plan *out, const char *what, const extent *e, int64_t least) {
    if (!extent_is_from(e, least)) {
        text spelled = {0};
        extent_add(&spelled, e);
        plan_skip(out, "the %s comes to %s", what, spelled.bytes);
        text_free(&spelled);
    }
}

static void plan_work_group(plan *out, const geometry *g) {
    for (int d = 0; d < g->local.dimensions; d++) {
        const int64_t size = g->local.size[d];
        if (g->local.dimensions != g->global.dimensions) {
            plan_skip(out, "the local size has %d dimensions and the global size %d",
                      g->local.dimensions, g->global.dimensions);
        } else if (size > out->device->max_local_per_dimension[d]) {
            plan_skip(out,
                      "local size %" PRId64
                      " in dimension %d is above the device's limit of %" PRId64,
                      size, d, out->device->max_local_per_dimension[d]);
        } else if (g->global.size[d] % size != 0) {
            plan_skip(out,
                      "global size %" PRId64 " does not divide by local size %" PRId64
                      " in dimension %d",
                      g->global.size[d], size, d);
        }
    }
    if (g->offset.dimensions > 0 && g->offset.dimensions != g->global.dimensions) {
        plan_skip(out, "the global offset has %d dimensions and the global size %d",
                  g->offset.dimensions, g->global.dimensions);
    }
    out->p.global = extent_total(&g->global);
    out->p.local = extent_total(&g->local);
    if (out->p.global == INT64_MAX) {
        plan_skip(out, "the global size overflows 64 bits");
    }
    plan_launch(out);
}

// Returns the bytes that a run goes over.
static int64_t plan_memory(plan *out, const argument *a, int64_t bytes, bool follows_tuning) {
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

static void plan_windows(plan *out, const instance *which, size_t index, const argument *a) {
    const routine *const r = instance_routine(which);
    text problem = {0};
    for (size_t launch = 0; launch < r->count && which->of->operands[index].name; launch++) {
        for (size_t i = 0; i < r->launches[launch].argument_count; i++) {
            const launch_argument *const given = &r->launches[launch].arguments[i];
            if (given->operand == index &&
                !instance_window(which, launch, given, a, &(window){0}, &problem)) {
                plan_skip(out, "%s", problem.bytes);
            }
        }
    }
    text_free(&problem);
}

static void plan_operands(plan *out, const instance *which) {
    const kernel_case *const c = which->of;
    int64_t footprint = 0;
    text problem = {0};
    for (size_t i = 0; i < c->operand_count; i++) {
        if (!instance_takes(which, i)) {
            continue;
        }
        argument a;
        if (!instance_argument(which, i, &a, &problem)) {
            plan_skip(out, "%s", problem.bytes);
        } else {
            plan_windows(out, which, i, &a);
        }
        if (problem.length == 0 && argument_is_memory(&a)) {
            const bool follows_tuning = a.bytes == 0
                                            ? !c->global_states_problem
                                            : form_follows_tuning(&c->operands[i].form, &c->macros);
            footprint = saturating_sum(
                footprint, plan_memory(out, &a, instance_bytes(which, i, &a), follows_tuning));
        }
        argument_free(&a);
    }
    text_free(&problem);
    if (footprint > 0) {
        plan_footprint(out, footprint);
    }
}

// Leaves `count` as it is if the option was not given.
static void plan_count(plan *out, instance *which, const char *option_name, const typed_formula *f,
                       int64_t *count) {
    if (f->typed) {
        *count = instance_evaluate(which, option_name, f);
        if (*count <= 0 && !which->faulty_option) {
            plan_skip(out, "the expression of --%s comes to %" PRId64, option_name, *count);
        }
    }
}

void plan_instance(plan *out, instance which) {
    out->all_on_device = true;
    // The first launch comes last, to leave its sizes in the row.
    for (size_t launch = instance_routine(&which)->count; launch-- > 0;) {
        const geometry g = instance_geometry(&which, launch);
        if (!which.faulty_option) {
            plan_sizes(out, "local size", &g.local, 1);
            plan_sizes(out, "global size", &g.global, 1);
            plan_sizes(out, "global offset", &g.offset, 0);
        }
        if (!which.faulty_option && out->skip.length == 0) {
            plan_work_group(out, &g);
        }
    }
    if (!which.faulty_option && out->p.global != ABSENT) {
        plan_operands(out, &which);
        plan_count(out, &which, "bytes-moved", &which.of->bytes_moved, &out->bytes_moved);
        plan_count(out, &which, "flops", &which.of->flops, &out->operations);
        plan_count(out, &which, "ops", &which.of->ops, &out->operations);
    }
    if (which.faulty_option) {
        plan_skip(out, "the expression of --%s %s", which.faulty_option, fault_words(which.fault));
    }
}
