// The user's own kernel, over work-group shapes and -D values, with no host code to write.
#include <inttypes.h>

#include "tune/examination.h"
#include "tune/hints.h"
#include "tune/planning.h"
#include "tune/replica.h"
#include "tune/spelling.h"

static user_program program = {
    .globals = {"global", .least = 1},
    .locals = {"local", .is_local = true, .least = 1},
    .offsets = {"global-offset"},
    .reference_globals = {"reference-global", .least = 1},
    .reference_locals = {"reference-local", .is_local = true, .least = 1},
};

static void plan_point(plan *out) {
    const kernel_case c = case_of(&program, &out->p);
    case_add_params(&program, &c, &out->params);
    case_add_arguments(&program, &c, &out->arguments);
    plan_case(out, &program, c);
}

typedef union {
    examination examined;
    replica rehearsed;
} kernel_state;

static void setup(trial *t, void *state) {
    if (scope_trace(&t->cl)) {
        replica_begin(state, t, &program);
    } else {
        examination_begin(state, t, &program);
    }
}

static void poison(trial *t, void *state) {
    if (scope_trace(&t->cl)) {
        binding_poison(&((replica *)state)->bound, t, USER_POISON);
    } else {
        examination_prepare(state, t);
    }
}

// A program poisons only the runs that it checks, and must restore before all of them.
static void restore(trial *t, void *state) {
    if (scope_trace(&t->cl)) {
        binding_restore(&((replica *)state)->bound, t);
    }
}

static void verify(trial *t, void *state) {
    if (scope_trace(&t->cl)) {
        replica_check(state, t);
    } else {
        examination_check(state, t);
    }
}

// One for the reference and for each kernel, which gives it its name.
static variant variants[MOST_KERNELS + 2] = {{"kernel"}};

static void name_variants(void) {
    variant next = {.setup = setup,
                    .run = trial_launch,
                    .before_sample = restore,
                    .poison = poison,
                    .verify = verify};
    next.unit = program.flops.typed ? UNIT_GFLOP_PER_S
                : program.ops.typed ? UNIT_GOP_PER_S
                                    : UNIT_GB_PER_S;
    variant *const raced = variants + (program.reference != NULL);
    variants[0] = next;
    variants[0].name = program.reference;
    variants[0].is_reference = true;
    for (size_t i = 0; i < program.kernels.count; i++) {
        raced[i] = next;
        raced[i].name = program.kernels.items[i];
        if (program.reference && choice_index(program.reference, raced[i].name) == 0) {
            variants[0].name = "reference";
        }
    }
}

static bool configure(sweep_request *request, const string_list *operands, text *problem) {
    if (operands->count != 1) {
        text_add(problem, operands->count == 0
                              ? "name a .cl file. `clsweep-kernel --help` has examples."
                              : "name one .cl file. Each argument needs its own --arg, and a LIST "
                                "with spaces needs quotes.");
        return false;
    }
    if (!user_program_load(&program, operands->items[0], request, problem)) {
        return false;
    }
    name_variants();
    if (!request->in_worker) {
        warn_of_mixed_shapes(&program);
    }
    return true;
}

static bool admits(const point *p, const device_info *device) {
    return case_is_wanted(&program, p, device);
}

static void add_program(const plan *planned, text *source, text *options) {
    const kernel_case c = case_of(&program, &planned->p);
    text_add(source, text_string(&c.source->named));
    case_add_build_options(&program, &c, true, options);
}

static void add_choices(const plan *planned, text *out) {
    const kernel_case c = case_of(&program, &planned->p);
    case_add_choices(&program, &c, out);
}

static bool update_params(const result *old_row, text *params) {
    return update_old_params(&program, old_row, params);
}

static void hint(const findings *found, text *out) {
    if (found->count > 0) {
        add_hints(&program, found, out);
    }
}

static bool option_shapes(const option *self, const char *value, text *problem) {
    return shapes_add(self->target, value, problem);
}

static bool option_macro(const option *self, const char *value, text *problem) {
    return macros_add(self->target, value, false, problem);
}

static bool option_problem(const option *self, const char *value, text *problem) {
    return macros_add(self->target, value, true, problem);
}

// A size such as 1.5G is no expression, and has one spelling in a row whichever was typed.
static bool option_amount(const option *self, const char *value, text *problem) {
    typed_formula *const out = self->target;
    int64_t amount = 1;
    text digits = {0};
    if (number_parse(value, &amount)) {
        text_printf(&digits, "%" PRId64, amount);
    }
    out->typed = digits.bytes ? digits.bytes : value;
    text_add(problem, "an amount above 0, such as 128M or '2*N*N'");
    return !digits.bytes || amount > 0;
}

static const option OPTIONS[] = {
    {"kernel", 0, "LIST", "The kernels to run, which then race. Default: the file's only one.",
     option_words, &program.kernels},
    {"global", 0, "LIST", "Work-items, in 1 to 3 dimensions: 1M, 4096x4096, '{N/WX}x{N}'.",
     option_shapes, &program.globals},
    {"local", 0, "LIST",
     "Work-group shapes: 16x16, 8..64x4, '{TX}x{TY}'. `auto` lets the driver choose; `all` is "
     "every "
     "shape of powers of two that fits. Default: auto,all.",
     option_shapes, &program.locals, "auto all"},
    {"round-up", 0, NULL, "Round each side of the global size up to a multiple of the local size.",
     option_flag, &program.round_up},
    {"global-offset", 0, "SHAPE", "The first global ID of each dimension.", option_shapes,
     &program.offsets},
    {"define", 'D', "NAME=LIST", "A macro to sweep, which says how to compute. Each is an axis.",
     option_macro, &program.macros},
    {"problem", 0, "NAME=LIST",
     "A macro that says what to compute. Each combination has its own right answer and its own "
     "winner.",
     option_problem, &program.macros},
    {"require", 0, "EXPR", "Leave out the combinations for which this is false. May repeat.",
     option_each, &program.typed_requirements},
    {"arg", 0, "ARGUMENT", "The kernel's next argument.", option_each, &program.typed_arguments},
    {"reference", 0, "[FILE:]KERNEL",
     "Takes the same arguments and gives the right answer. It is built with the first value of "
     "each -D.",
     option_string, &program.typed_reference},
    {"reference-global", 0, "SHAPE", "The reference's work-items. Default: as the first point.",
     option_shapes, &program.reference_globals},
    {"reference-local", 0, "SHAPE",
     "Its work-group. Default: auto after --reference-global, and else as the first point.",
     option_shapes, &program.reference_locals},
    {"against", 0, "POINT",
     "Hold the outputs against this point, which gets no row: 'local=64 TILE=8'. A row's command "
     "has it.",
     option_string, &program.against.typed},
    {"tolerance", 0, "T", "Let floats differ by T times their size, or by T below 1. Default: 0.",
     option_real, &program.tolerance},
    {"save-outputs", 0, "FOLDER",
     "Save the right outputs as .npy files, and those of the first wrong point.", option_string,
     &program.save_folder},
    {"flops", 0, "EXPR", "Floating-point operations in one run. The figure is then GFLOP/s.",
     option_amount, &program.flops},
    {"ops", 0, "EXPR", "Other operations in one run. The figure is then GOP/s.", option_amount,
     &program.ops},
    {"bytes-moved", 0, "EXPR", "For gb_per_s. Default: each buffer once, and inout twice.",
     option_amount, &program.bytes_moved},
    {"build-options", 0, "TEXT", "For the OpenCL compiler.", option_string, &program.build_options},
    {0},
};

static const char *const EXAMPLES[] = {
    "clsweep-kernel saxpy.cl --global 16M --arg float:2 --arg in:float:16M --arg inout:float:16M",
    "Every local size of a one-dimensional kernel.",
    "clsweep-kernel blur.cl --global 4096x4096 --local 16x16,32x8 -D TILE=32,64 --arg in:float:16M "
    "--arg out:float:16M --arg int:4096",
    "Two shapes with two values of a macro.",
    "clsweep-kernel gemm.cl --kernel tiled --problem N=1024 -D TX=8..32 -D TY=4..32 -D WX=1..8 "
    "--require 'TX*TY <= 256' --global '{N/WX}x{N}' --local '{TX}x{TY}' --arg 'in:float:{N*N}' "
    "--arg "
    "'in:float:{N*N}' --arg 'out:float:{N*N}' --reference plain --reference-global '{N}x{N}' "
    "--tolerance 1e-4 --flops '2*N*N*N'",
    "A tiled matrix product in GFLOP/s, held against a plain one.",
    NULL,
};

static const grid DEFAULTS[] = {{0}};

const benchmark kernel_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples = EXAMPLES,
    .description =
        "An ARGUMENT is one of these, with a TYPE such as int, uchar or float4:\n"
        "    in:TYPE:COUNT[:DATA]           input, random by default\n"
        "    out:TYPE:COUNT[:DATA]          output, and what it should be\n"
        "    inout:TYPE:COUNT[:DATA[:DATA]] both; restored between samples\n"
        "    sum:TYPE:COUNT[:TOTAL]         starts as zeros; only its total is checked\n"
        "    scratch:TYPE:COUNT             output that is not checked\n"
        "    local:TYPE:COUNT               local memory\n"
        "    in:@x.npy  out:@y.npy  inout:@x.npy:@y.npy\n"
        "    in:image:TYPE:WxH[xD][:DATA]   also out:, and normimage for UNORM or SNORM\n"
        "    sampler[:WORDS]                such as clamp-to-edge,linear,normalized\n"
        "    TYPE:VALUE                     such as int:-1 or float4:1,2,3,4\n"
        "    struct:TYPE:VALUE,...          also packed:..., and struct:@FILE\n\n"
        "DATA is zeros, count, random=LOW..HIGH, values that repeat, or @FILE. COUNT may be "
        "`global`, or `group` for local memory: one element a work-item.\n\n"
        "An EXPR has C's integer operators, min, max and ceil_div, the macros, and local_x, "
        "local_y "
        "and local_z. In a shape or an ARGUMENT it stands between braces.\n\n"
        "An output with no DATA is held against the reference, or else against the first point of "
        "its problem, which itself is noted `unverified`.",
    .operands = "FILE.cl",
    .options = OPTIONS,
    .axes = program.axes,
    .variants = variants,
    GRIDS(DEFAULTS),
    .variants_race = true,
    .state_bytes = sizeof(kernel_state),
    .configure = configure,
    .admits = admits,
    .plan = plan_point,
    .program = add_program,
    .add_choices = add_choices,
    .add_hints = hint,
    .update_params = update_params,
};
