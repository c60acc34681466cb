// The user's own kernel, over work-group shapes and -D values, with no host code to write.
#include <inttypes.h>

#include "kernel/hints.h"
#include "kernel/verdict.h"

static user_program program;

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
    out->p.global = extent_total(&c->global);
    out->p.local = extent_total(&c->local);
    plan_launch(out);
}

static void plan_point(plan *out) {
    const kernel_case c = case_of(&program.axes, &out->p);
    user_case_params(&program, &c, &out->params);
    user_case_arguments(&program, &c, &out->arguments);
    plan_work_group(out, &c);
    int64_t footprint = 0;
    for (size_t i = 0; i < program.argument_count; i++) {
        const argument *const a = &program.arguments[i];
        const int64_t bytes = argument_is_buffer(a) ? argument_bytes(a, out->p.global) : 0;
        const int passes = a->role == ROLE_INOUT ? 2 : argument_is_buffer(a);
        for (int pass = 0; pass < passes; pass++) { // an inout buffer has an original, too
            plan_buffer(out, MEMORY_DEVICE, bytes);
            out->p.size = MAX(out->p.size, bytes);
            out->bytes_moved = saturating_sum(out->bytes_moved, bytes);
        }
        footprint = saturating_sum(footprint, bytes);
        if (argument_needs_reference(a)) { // each global size is a problem of its own
            out->problem = hash_bytes(0, c.global.size, sizeof c.global.size) | 1;
        }
    }
    out->bytes_moved = program.bytes_moved > 0 ? program.bytes_moved : out->bytes_moved;
    if (footprint > 0) {
        plan_footprint(out, footprint);
    }
}

static void setup(trial *t, void *state) {
    binding *const b = state;
    b->which = case_of(&program.axes, t->p);
    work_shape shape = {.dimensions = (cl_uint)b->which.global.dimensions};
    for (cl_uint d = 0; d < shape.dimensions; d++) {
        shape.global[d] = (size_t)b->which.global.size[d];
        shape.local[d] = (size_t)b->which.local.size[d];
    }
    text options = {0};
    user_case_options(&program, &b->which, &options);
    t->kernel = kernel_build(&t->cl, text_string(&program.source), text_string(&options),
                             program.name, shape);
    text_free(&options);
    binding_set(b, t, &program);
}

static void restore(trial *t, void *state) {
    binding_restore(state, t, &program);
}

static void verify(trial *t, void *state) {
    if (t->checks_whole) {
        verdict_on_outputs(state, t, &program);
    }
}

// The one variant takes the kernel's name.
static variant variants[] = {{"kernel", 0, setup, trial_launch, restore, .verify = verify}, {0}};

static bool configure(sweep_request *request, const string_list *operands, text *problem) {
    if (operands->count != 1) {
        text_add(problem, operands->count == 0
                              ? "name a .cl file. `clsweep-kernel --help` has examples."
                              : "name one .cl file. Each argument needs its own --arg, and a LIST "
                                "with spaces needs quotes.");
        return false;
    }
    if (program.axes.locals.count == 0 && !program.axes.all_locals) {
        axes_add_locals(&program.axes, request->quick ? "auto" : "auto,all", problem);
        text_clear(problem);
    }
    const bool loaded = user_program_load(&program, operands->items[0], request, problem);
    variants[0].name = program.name;
    return loaded;
}

static bool admits(const point *p, const device_info *device) {
    return case_is_wanted(&program.axes, p, device);
}

static void hint(const findings *found, text *out) {
    if (found->count > 0) {
        add_hints(&program, found, out);
    }
}

static const option OPTIONS[] = {
    {"kernel", 0, "NAME", "The kernel to run. Default: the file's only one.", option_string,
     &program.name},
    {"global", 0, "LIST", "Work-items, in 1 to 3 dimensions: 1M, 4096x4096.", option_globals,
     &program},
    {"local", 0, "LIST",
     "Work-group shapes: 16x16, 8..64x4. `auto` lets the driver choose; `all` is every shape of "
     "powers of two that fits. Default: auto,all.",
     option_locals, &program, "auto all"},
    {"define", 'D', "NAME=LIST", "A macro to sweep. Each is an axis.", option_macro, &program},
    {"arg", 0, "ARGUMENT", "The kernel's next argument.", option_each, &program.typed_arguments},
    {"tolerance", 0, "T", "Let floats differ by T times their size, or by T below 1. Default: 0.",
     option_real, &program.tolerance},
    {"bytes-moved", 0, "SIZE", "For gb_per_s. Default: each buffer once, and inout twice.",
     option_bytes_moved, &program},
    {"build-options", 0, "TEXT", "For the OpenCL compiler.", option_string, &program.build_options},
    {0},
};

static const grid DEFAULTS[] = {{0}};

const benchmark kernel_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples =
        (const char *const[]){"clsweep-kernel saxpy.cl --global 16M --arg float:2 --arg "
                              "in:float:16M --arg inout:float:16M",
                              "Every local size of a one-dimensional kernel.",
                              "clsweep-kernel blur.cl --global 4096x4096 --local 16x16,32x8 -D "
                              "TILE=32,64 --arg in:float:16M --arg out:float:16M --arg int:4096",
                              "Two shapes with two values of a macro.", NULL},
    .description = "An ARGUMENT is one of these, with a TYPE such as int, uchar or float4:\n"
                   "    in:TYPE:COUNT[:@FILE]       random input, or the raw bytes of FILE\n"
                   "    out:TYPE:COUNT[:@FILE]      output, and what it should be\n"
                   "    inout:TYPE:COUNT[:@FILE[:@EXPECTED]]   restored between samples\n"
                   "    scratch:TYPE:COUNT          output that may differ, such as partial sums\n"
                   "    local:TYPE:COUNT            local memory\n"
                   "    TYPE:VALUE                  a scalar\n\n"
                   "COUNT may be `global`, or `group` for local memory: one element a work-item. "
                   "An output with no file is held against the first point, which itself is noted "
                   "`unverified`.",
    .operands = "FILE.cl",
    .options = OPTIONS,
    .axes = program.axes.table,
    .variants = variants,
    GRIDS(DEFAULTS),
    .state_bytes = sizeof(binding),
    .configure = configure,
    .admits = admits,
    .plan = plan_point,
    .add_hints = hint,
};
