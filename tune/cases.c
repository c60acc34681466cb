#include "tune/cases.h"

static void note_fault(kernel_case *c, const char *option_name, evaluation how) {
    if (how != EVALUATED && !c->faulty_option) {
        c->faulty_option = option_name;
        c->fault = how;
    }
}

int64_t case_evaluate(kernel_case *c, const char *option_name, const typed_formula *f) {
    int64_t value = 0;
    const evaluation how = expression_evaluate(&f->formula, c->numbers, &value);
    note_fault(c, option_name, how);
    return how == EVALUATED ? value : 0;
}

static extent evaluate_shape(kernel_case *c, const shape_list *list, size_t index) {
    extent e = {0};
    if (list->spellings.count > 0) {
        note_fault(c, list->option, shape_evaluate(&list->items[index], c->numbers, &e));
    }
    return e;
}

static void round_up(kernel_case *c) {
    for (int d = 0; d < MIN(c->global.dimensions, c->local.dimensions); d++) {
        const int64_t size = c->global.size[d];
        const int64_t group = c->local.size[d];
        if (size > 0 && group > 0 && size % group != 0) {
            c->global.size[d] = saturating_sum(size, group - size % group);
        }
    }
}

// `given` may name shapes in place of the program's.
static void settle_local(const user_program *program, kernel_case *c, const named_point *given) {
    // A reference with a global size of its own has no use for the other kernels' work-groups.
    const bool has_own = c->is_reference && (program->reference_locals.named > 0 ||
                                             program->reference_globals.named > 0);
    c->local = given->local ? extent_of(given->local)
               : has_own    ? evaluate_shape(c, &program->reference_locals, 0)
                            : evaluate_shape(c, &program->locals, c->local_index);
    for (int d = 0; d < LOCAL_NAMES; d++) {
        c->numbers[program->macros.count + (size_t)d] = c->local.dimensions == 0  ? ABSENT
                                                        : d < c->local.dimensions ? c->local.size[d]
                                                                                  : 1;
    }
}

static void settle_global(const user_program *program, kernel_case *c, const named_point *given) {
    const bool has_own = c->is_reference && program->reference_globals.named > 0;
    c->asked = given->global ? extent_of(given->global)
               : has_own     ? evaluate_shape(c, &program->reference_globals, 0)
                             : evaluate_shape(c, &program->globals, c->global_index);
    c->global = c->asked;
    if (program->round_up) {
        round_up(c);
    }
    c->work_items =
        program->global_states_problem ? program->globals.items[c->global_index].fixed : c->asked;
    c->offset = evaluate_shape(c, &program->offsets, 0);
}

static void take_value(kernel_case *c, const macro_set *macros, size_t index, int64_t position) {
    c->values[index] = macros->items[index].values.items[position];
    c->numbers[index] = macros->items[index].numbers[position];
}

static void take_reference(const user_program *program, kernel_case *c) {
    c->is_reference = true;
    c->source = &program->reference_source;
    c->kernel = program->reference;
}

static const named_point NOTHING_GIVEN = {0};

// Leaves out the global size, which most combinations of a restricted space never need. A search
// comes here millions of times, so only what is in use gets written.
static void begin_case(const user_program *program, const point *p, kernel_case *c) {
    const macro_set *const macros = &program->macros;
    const int64_t raced = p->variant - (program->reference != NULL);
    c->is_reference = false;
    c->faulty_option = NULL;
    if (raced < 0) {
        take_reference(program, c);
    } else {
        c->source = &program->source;
        c->kernel = program->kernels.items[raced];
    }
    for (size_t i = 0; i < macros->count; i++) {
        take_value(c, macros, i, p->own[i]);
    }
    c->global_index = (size_t)p->own[macros->count];
    c->local_index = (size_t)p->own[macros->count + 1];
    settle_local(program, c, &NOTHING_GIVEN);
}

// A requirement that has no value rules nothing out, so that its point gets a row that says so.
static bool meets_requirements(const user_program *program, kernel_case *c) {
    for (size_t i = 0; i < program->typed_requirements.count; i++) {
        const typed_formula *const r = &program->requirements[i];
        int64_t holds = 1;
        const evaluation how = c->is_reference && r->follows_tuning
                                   ? EVALUATED
                                   : expression_evaluate(&r->formula, c->numbers, &holds);
        if (how == EVALUATED && !holds) {
            return false;
        }
        note_fault(c, "require", how);
    }
    return true;
}

kernel_case case_of(const user_program *program, const point *p) {
    kernel_case c = {0};
    begin_case(program, p, &c);
    meets_requirements(program, &c);
    settle_global(program, &c, &NOTHING_GIVEN);
    return c;
}

kernel_case case_standard(const user_program *program, const kernel_case *judged) {
    const named_point *const given = &program->against;
    kernel_case c = *judged;
    c.faulty_option = NULL;
    c.kernel = given->kernel ? given->kernel : c.kernel;
    if (program->reference) {
        take_reference(program, &c);
        c.global_index = program->global_states_problem ? c.global_index : 0;
        c.local_index = 0;
    }
    for (size_t i = 0; i < program->macros.count; i++) {
        if (given->values[i]) {
            c.values[i] = given->values[i];
            c.numbers[i] = macro_number(given->values[i]);
        } else if (program->reference && !program->macros.items[i].states_problem) {
            take_value(&c, &program->macros, i, 0);
        }
    }
    settle_local(program, &c, given);
    settle_global(program, &c, given);
    return c;
}

static bool fits(const kernel_case *c, const device_info *device) {
    bool so_far = c->local.dimensions == c->global.dimensions &&
                  extent_total(&c->local) <= MAX(device->max_local, 1);
    for (int d = 0; so_far && d < c->local.dimensions; d++) {
        const int64_t size = c->local.size[d];
        so_far =
            size <= MAX(device->max_local_per_dimension[d], 1) &&
            (c->faulty_option || (c->global.size[d] % size == 0 && size / 2 < c->asked.size[d]));
    }
    return so_far;
}

bool case_is_wanted(const user_program *program, const point *p, const device_info *device) {
    for (size_t i = 0; program->reference && p->variant == 0 && program->axes[i].name; i++) {
        if (!program->axes[i].states_problem && p->own[i] != 0) {
            return false;
        }
    }
    kernel_case c;
    begin_case(program, p, &c);
    if (!meets_requirements(program, &c)) {
        return false;
    }
    if (c.is_reference || c.local_index < program->locals.named) {
        return true;
    }
    settle_global(program, &c, &NOTHING_GIVEN);
    return fits(&c, device);
}

const char *fault_words(evaluation fault) {
    return fault == DIVIDES_BY_ZERO ? "divides by zero"
           : fault == OVERFLOWS     ? "overflows 64 bits"
                                    : "follows the local size, which is left to the driver";
}

bool case_argument(const user_program *program, const kernel_case *c, size_t index, argument *out,
                   text *problem) {
    const argument_form *const form = &program->forms[index];
    text filled = {0};
    *out = (argument){0};
    const evaluation how = form_fill(form, c->numbers, c->values, &filled);
    if (how != EVALUATED) {
        text_printf(problem, "an expression of --arg %s %s", form->typed, fault_words(how));
    }
    const bool valid = how == EVALUATED && argument_parse(out, text_string(&filled), problem);
    text_free(&filled);
    return valid;
}

uint64_t case_problem(const user_program *program, const kernel_case *c) {
    uint64_t hash = program->global_states_problem
                        ? hash_bytes(0, c->work_items.size, sizeof c->work_items.size)
                        : 0;
    for (size_t i = 0; i < program->macros.count; i++) {
        hash = program->macros.items[i].states_problem ? hash_string(hash, c->values[i]) : hash;
    }
    return hash | 1;
}
