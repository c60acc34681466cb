// The user's own kernels, over work-group shapes and -D values, with no host code to write. Each
// case becomes a benchmark of its own.
#include <stdlib.h>
#include <string.h>

#include "case/json.h"
#include "formats/output.h"
#include "tune/examination.h"
#include "tune/loading.h"
#include "tune/planning.h"
#include "tune/referee.h"
#include "tune/replica.h"
#include "tune/signature.h"
#include "tune/spelling.h"

_Static_assert((int)MOST_CHOICES <= (int)MOST_OWN_AXES, "each choice is an axis");
_Static_assert((int)MOST_CASES <= (int)MOST_BENCHMARKS, "each case is a benchmark");

typedef struct {
    benchmark base;
    const kernel_case *of;
    case_signature signature;
    int answers_file;
    axis axes[MOST_CHOICES + 1];
    variant variants[MOST_KERNELS + 2]; // the reference, and each kernel
} case_benchmark;

static const case_benchmark *owner_of(const plan *planned) {
    return (const case_benchmark *)planned->benchmark;
}

static instance instance_for(const plan *planned) {
    return instance_of(owner_of(planned)->of, planned->p.variant, planned->p.own);
}

// ---- A point's steps

typedef struct {
    examination examined;
    replica rehearsed;
} kernel_state;

static void setup(trial *t, void *state) {
    kernel_state *const self = state;
    const instance which = instance_for(t->planned);
    if (scope_trace(&t->cl)) {
        replica_begin(&self->rehearsed, t, &which);
    } else {
        examination_begin(&self->examined, t, &which, owner_of(t->planned)->answers_file);
    }
}

static void poison(trial *t, void *state) {
    kernel_state *const self = state;
    if (scope_trace(&t->cl)) {
        binding_poison(&self->rehearsed.bound, t, USER_POISON);
    } else {
        examination_prepare(&self->examined, t);
    }
}

// A program poisons only the runs that it checks, and must restore before all of them.
static void restore(trial *t, void *state) {
    if (scope_trace(&t->cl)) {
        binding_restore(&((kernel_state *)state)->rehearsed.bound, t);
    }
}

static void launch(trial *t, void *state) {
    const kernel_state *const self = state;
    binding_launch(scope_trace(&t->cl) ? &self->rehearsed.bound : &self->examined.bound, t);
}

static void verify(trial *t, void *state) {
    kernel_state *const self = state;
    if (scope_trace(&t->cl)) {
        replica_check(&self->rehearsed, t);
    } else {
        examination_check(&self->examined, t);
    }
}

static void audit(trial *t, void *state) {
    if (!scope_trace(&t->cl)) {
        examination_end(&((kernel_state *)state)->examined, t);
    }
}

// ---- The descriptor of one case

static void plan_point(plan *out) {
    const instance which = instance_for(out);
    instance_add_params(&which, hash_of_work(&which, &owner_of(out)->signature), &out->params);
    instance_add_arguments(&which, &out->arguments);
    plan_instance(out, which);
}

// Launches go by their kernels: "parts+total", or "first+...+last".
static const char *name_of(const routine *r) {
    text name = {0};
    for (size_t i = 0; i < r->count; i++) {
        if (r->count <= 3 || i < 2 || i == r->count - 1) {
            text_join(&name, "+", r->count > 3 && i == 1 ? "..." : r->launches[i].kernels.items[0]);
        }
    }
    return name.bytes;
}

static void name_variants(case_benchmark *b) {
    const kernel_case *const c = b->of;
    const variant steps = {.setup = setup,
                           .run = launch,
                           .before_sample = restore,
                           .poison = poison,
                           .verify = verify,
                           .audit = audit,
                           .unit = c->flops.typed ? UNIT_GFLOP_PER_S
                                   : c->ops.typed ? UNIT_GOP_PER_S
                                                  : UNIT_GB_PER_S};
    const string_list *const raced = &c->tuned.launches->kernels;
    variant *next = b->variants + (c->reference.count > 0);
    for (size_t i = 0; i < raced->count; i++, next++) {
        *next = steps;
        next->name = c->tuned.count > 1 ? name_of(&c->tuned) : raced->items[i];
    }
    if (c->reference.count > 0) {
        b->variants[0] = steps;
        b->variants[0].is_reference = true;
        b->variants[0].name = name_of(&c->reference);
    }
    for (variant *v = b->variants + 1; c->reference.count > 0 && v->name; v++) {
        if (strcmp(v->name, b->variants[0].name) == 0) {
            free((char *)b->variants[0].name);
            b->variants[0].name = "reference";
            break;
        }
    }
}

// Macros change slowest, so that one build serves every shape.
static void lay_out_axes(case_benchmark *b) {
    const kernel_case *const c = b->of;
    for (size_t i = 0; i < c->macros.count; i++) {
        const macro *const m = &c->macros.items[i];
        b->axes[i] =
            (axis){.name = m->label, .values = &m->values, .states_problem = m->states_problem};
    }
    for (size_t i = 0; i < 2 * c->tuned.count; i++) {
        const shape_list *const list = routine_shapes(&c->tuned, i);
        if (list->choice != SIZE_MAX) {
            text label = {0};
            add_shape_label(&label, list->is_local, i / 2);
            b->axes[list->choice] = (axis){.name = label.bytes,
                                           .values = &list->spellings,
                                           .states_problem = i == 0 && c->global_states_problem};
        }
    }
}

// ---- The command line

static case_options given;
static bool emits_case;
static case_list cases;

enum { MOST_SHAPES_SHOWN = 8 };

static bool has_dimensions(const shape_list *list, int dimensions) {
    bool found = false;
    for (size_t i = 0; i < list->spellings.count; i++) {
        found |= list->items[i].fixed.dimensions == dimensions;
    }
    return found;
}

// Warns if the list has a shape whose dimensions none of `others` has.
static void warn_of_strays(const shape_list *list, const shape_list *others) {
    text read = {0};
    const char *stray = NULL;
    for (size_t i = 0; i < list->named; i++) {
        const int dimensions = list->items[i].fixed.dimensions;
        if (!stray && dimensions > 0 && !has_dimensions(others, dimensions)) {
            stray = list->spellings.items[i];
        }
        if (i <= MOST_SHAPES_SHOWN) {
            text_join(&read, " | ", i < MOST_SHAPES_SHOWN ? list->spellings.items[i] : "...");
        }
    }
    if (stray) {
        complain("warning: --%s was read as %zu shape%s: %s. No --%s has the dimensions of %s. A "
                 "comma separates whole shapes, as in 32x1,64x2, and 32..64x1..2 gives every pair.",
                 list->is_local ? "local" : "global", list->named, list->named == 1 ? "" : "s",
                 read.bytes, others->is_local ? "local" : "global", stray);
    }
    text_free(&read);
}

static void warn_of_mixed_shapes(const case_launch *l) {
    warn_of_strays(&l->locals, &l->globals);
    if (l->globals.named > 1 && !has_dimensions(&l->locals, 0)) {
        warn_of_strays(&l->globals, &l->locals);
    }
}

static _Noreturn void emit_case(void) {
    text json = {0};
    text problem = {0};
    if (cases.count > 1) {
        die(EXIT_BAD_INPUT, "--emit-case prints one case, and %zu were named", cases.count);
    }
    if (!description_to_json(&cases.items->said, &json, &problem)) {
        die(EXIT_BAD_INPUT, "%s", problem.bytes);
    }
    output_write("-", &json);
    text_free(&json);
    exit(EXIT_OK);
}

extern const benchmark kernel_benchmark;

static const benchmark *const *make(sweep_request *request, const string_list *operands,
                                    text *problem) {
    static const benchmark *made[MOST_CASES + 1];
    if (!cases_load(&cases, operands, &given, request, problem)) {
        return NULL;
    }
    if (emits_case) {
        emit_case();
    }
    for (size_t i = 0; i < cases.count; i++) {
        case_benchmark *const b = allocate(1, sizeof *b);
        *b = (case_benchmark){.base = kernel_benchmark,
                              .of = &cases.items[i],
                              .signature = case_sign(&cases.items[i]),
                              .answers_file = cases.answers_file};
        b->base.axes = b->axes;
        b->base.variants = b->variants;
        name_variants(b);
        lay_out_axes(b);
        made[i] = &b->base;
        if (!request->in_worker) {
            warn_of_mixed_shapes(b->of->tuned.launches);
        }
    }
    return made;
}

static bool admits(const benchmark *b, const point *p, const device_info *device) {
    return instance_is_wanted(
        ((const case_benchmark *)b)->of, p->variant, p->own,
        (group_limits){.total = device->max_local, .sides = device->max_local_per_dimension});
}

static void add_program(const plan *planned, text *source, text *options) {
    const instance which = instance_for(planned);
    instance_add_program(&which, false, source, options);
}

static void add_choices(const plan *planned, text *out) {
    const instance which = instance_for(planned);
    instance_add_choices(&which, out);
}

static referee *appoint(const sweep *of) {
    return referee_for(((const case_benchmark *)of->benchmark)->of, of, cases.count == 1);
}

static bool option_setting(const option *self, const char *value, text *problem) {
    (void)problem;
    description_add_option(&given.options, case_key_named(self->name, false), value);
    return true;
}

static const option *list_options(void) {
    static option options[MOST_CASE_OPTIONS + 3];
    option *next = options;
    for (const case_key *key = CASE_KEYS; key->help; key++) {
        *next++ = (option){.name = key->name,
                           .letter = key->letter,
                           .value_name = key->value_name,
                           .help = key->help,
                           .parse = option_setting,
                           .of_point = key->field != FIELD_SAVE_OUTPUTS,
                           .choices = key->field == FIELD_LOCAL       ? "auto all divisors"
                                      : key->field == FIELD_TOLERANCE ? "bits rounding"
                                                                      : NULL};
    }
    *next++ = (option){.name = "only",
                       .parse = option_flag,
                       .target = &given.last_only,
                       .help = "Where a macro, --kernel, --global or --local is given twice, keep "
                               "only the last LIST."};
    *next = (option){.name = "emit-case",
                     .parse = option_flag,
                     .target = &emits_case,
                     .help = "Print this command line as a case file, and run nothing."};
    return options;
}

static const tuning_hook HOOK = {.list_options = list_options,
                                 .make = make,
                                 .admits = admits,
                                 .add_program = add_program,
                                 .add_choices = add_choices,
                                 .appoint = appoint};

static const char *const EXAMPLES[] = {
    "clsweep-kernel saxpy.cl --global 16M --arg float:2 --arg in:float:16M --arg inout:float:16M",
    "Every local size of a one-dimensional kernel.",
    "clsweep-kernel blur.json --local 16x16,32x8 -D TILE=32,64",
    "A case file, at two shapes and two values of a macro.",
    "clsweep-kernel saxpy.cl ... --emit-case >saxpy.json",
    "Keep a command line as a case file.",
    "clsweep-kernel gemm.json --search -o gemm.csv",
    "Look for the fastest point of a case file.",
    "clsweep-kernel cases/ --local all",
    "Every case in a folder, each at every local size.",
    NULL,
};

static const grid DEFAULTS[] = {{0}};

const benchmark kernel_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples = EXAMPLES,
    .description =
        "An ARGUMENT is one of these, with a TYPE such as int, float4 or struct(int,char):\n"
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
        "    struct:TYPE:VALUE,...          also packed:..., struct:@FILE and bytes:HEX\n"
        "    NAME  NAME+BYTES  null         a --buffer, its sub-buffer, or no buffer\n\n"
        "DATA is zeros, count, random=LOW..HIGH, values that repeat, or @FILE. COUNT may be "
        "`global`, or `group` for local memory: one element a work-item.\n\n"
        "An EXPR has C's integer operators, min, max and ceil_div, the macros, and local_x, "
        "local_y and local_z. In a shape or an ARGUMENT it stands between braces.\n\n"
        "An output with no DATA is held against the reference. Without one, a problem has a winner "
        "only if most of its points agree with the first, which is noted `unverified`.\n\n"
        "A case file is JSON, with a key for each of these options, and can have several launches. "
        "An option replaces the file's key.",
    .operands = "FILE.cl... | CASE.json... | FOLDER",
    .variants = (const variant[]){{.name = "kernel"}, {0}},
    GRIDS(DEFAULTS),
    .state_bytes = sizeof(kernel_state),
    .plan = plan_point,
    .tuning = &HOOK,
};
