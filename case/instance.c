#include "case/instance.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void note_fault(instance *self, const char *option_name, evaluation how) {
    if (how != EVALUATED && !self->faulty_option) {
        self->faulty_option = option_name;
        self->fault = how;
    }
}

int64_t instance_evaluate(instance *self, const char *option_name, const typed_formula *f) {
    int64_t value = 0;
    const evaluation how = expression_evaluate(&f->formula, self->numbers, &value);
    note_fault(self, option_name, how);
    return how == EVALUATED ? value : 0;
}

static size_t position_in(const instance *self, const shape_list *list) {
    return list->spellings.count > 1 ? (size_t)self->at[list->choice] : 0;
}

const char *instance_shape(const instance *self, const shape_list *list) {
    return list->spellings.items[position_in(self, list)];
}

// `named` is what --against has in the list's place, or NULL.
static extent evaluate_shape(instance *self, const char *option_name, const shape_list *list,
                             const char *named) {
    extent e = {0};
    if (self->is_named && named) {
        e = extent_of(named);
    } else if (list->spellings.count > 0) {
        note_fault(self, option_name,
                   shape_evaluate(&list->items[position_in(self, list)], self->numbers, &e));
    }
    return e;
}

static void name_local(instance *self, const extent *local) {
    for (int d = 0; d < LOCAL_NAMES; d++) {
        self->numbers[self->of->macros.count + (size_t)d] = local->dimensions == 0  ? ABSENT
                                                            : d < local->dimensions ? local->size[d]
                                                                                    : 1;
    }
}

static void round_up(geometry *g) {
    for (int d = 0; d < MIN(g->global.dimensions, g->local.dimensions); d++) {
        const int64_t size = g->global.size[d];
        const int64_t group = g->local.size[d];
        if (size > 0 && group > 0 && size % group != 0) {
            g->global.size[d] = saturating_sum(size, group - size % group);
        }
    }
}

// A launch, and the one that gives what it leaves out. For all but a reference they are the same.
typedef struct {
    const case_launch *own, *other;
    const case_launch *named; // has what --against says of it
} launch_pair;

static launch_pair lead_of(const instance *self) {
    const kernel_case *const c = self->of;
    const case_launch *const first = c->tuned.launches;
    return (launch_pair){.own = self->is_reference && c->shares_arguments ? c->reference.launches
                                                                          : first,
                         .other = first,
                         .named = first};
}

static void settle_local(instance *self, launch_pair l, geometry *g) {
    // A reference with a global size of its own has no use for the other kernels' work-groups.
    const case_launch *const from =
        l.own->locals.named + l.own->globals.named > 0 ? l.own : l.other;
    g->local = evaluate_shape(self, "local", &from->locals, l.named->locals.against);
    name_local(self, &g->local);
}

static void settle_global(instance *self, launch_pair l, geometry *g) {
    const case_launch *const from = l.own->globals.named > 0 ? l.own : l.other;
    g->global = g->asked = evaluate_shape(self, "global", &from->globals, l.named->globals.against);
    if (l.own->round_up || from->round_up) {
        round_up(g);
    }
    const bool shares_offset = l.own->offsets.named == 0 && self->of->shares_arguments;
    g->offset = evaluate_shape(self, "global-offset",
                               shares_offset ? &l.other->offsets : &l.own->offsets, NULL);
}

// A follower may give the local size, or follow it.
static void settle_macros(instance *self) {
    const macro_set *const macros = &self->of->macros;
    if (macros->follower_count > 0) {
        name_local(self, &(extent){0});
        macros_evaluate_followers(macros, self->numbers);
    }
    settle_local(self, lead_of(self), &self->lead);
    note_fault(self, "define", macros_evaluate_followers(macros, self->numbers));
}

static void settle_lead(instance *self) {
    const shape_list *const globals = &self->of->tuned.launches->globals;
    settle_global(self, lead_of(self), &self->lead);
    self->work_items = self->of->global_states_problem
                           ? globals->items[position_in(self, globals)].fixed
                           : self->lead.asked;
}

static void take_value(instance *self, size_t index, int64_t position) {
    const macro *const m = &self->of->macros.items[index];
    self->at[index] = position;
    self->values[index] = macro_follows(m) ? NULL : m->values.items[position];
    self->numbers[index] = m->numbers[position];
}

// Leaves out the global size, which most combinations of a restricted space never need. A search
// comes here millions of times, so only what is in use gets written.
static void begin(instance *self, const kernel_case *c, int64_t variant, const int64_t *at) {
    const int64_t raced = variant - (c->reference.count > 0);
    self->of = c;
    self->is_reference = raced < 0;
    self->is_named = false;
    self->faulty_option = NULL;
    self->kernel = instance_routine(self)->launches->kernels.items[MAX(raced, 0)];
    memcpy(self->at, at, c->choice_count * sizeof *at);
    for (size_t i = 0; i < c->macros.count; i++) {
        take_value(self, i, at[i]);
    }
    settle_macros(self);
}

// A requirement that has no value rules nothing out, so that its point gets a row that says so.
static bool meets_requirements(instance *self) {
    for (size_t i = 0; i < self->of->requirement_count; i++) {
        const typed_formula *const r = &self->of->requirements[i];
        int64_t holds = 1;
        const evaluation how = self->is_reference && r->follows_tuning
                                   ? EVALUATED
                                   : expression_evaluate(&r->formula, self->numbers, &holds);
        if (how == EVALUATED && !holds) {
            return false;
        }
        note_fault(self, "require", how);
    }
    return true;
}

instance instance_of(const kernel_case *c, int64_t variant, const int64_t *at) {
    instance self = {0};
    begin(&self, c, variant, at);
    meets_requirements(&self);
    settle_lead(&self);
    return self;
}

static bool states_problem(const kernel_case *c, size_t choice) {
    return choice < c->macros.count ? c->macros.items[choice].states_problem
                                    : choice == c->macros.count && c->global_states_problem;
}

instance instance_standard(const instance *judged) {
    const kernel_case *const c = judged->of;
    instance self = *judged;
    self.faulty_option = NULL;
    self.is_named = true;
    self.is_reference = c->reference.count > 0;
    self.kernel = self.is_reference   ? c->reference.launches->kernels.items[0]
                  : c->against_kernel ? c->against_kernel
                                      : self.kernel;
    for (size_t i = 0; i < c->choice_count; i++) {
        self.at[i] = self.is_reference && !states_problem(c, i) ? 0 : self.at[i];
    }
    for (size_t i = 0; i < c->macros.count; i++) {
        take_value(&self, i, self.at[i]);
        if (c->macros.items[i].against) {
            self.values[i] = c->macros.items[i].against;
            self.numbers[i] = macro_number(self.values[i]);
        }
    }
    settle_macros(&self);
    settle_lead(&self);
    return self;
}

const routine *instance_routine(const instance *self) {
    return self->is_reference ? &self->of->reference : &self->of->tuned;
}

const char *instance_kernel(const instance *self, size_t launch) {
    return launch == 0 ? self->kernel : instance_routine(self)->launches[launch].kernels.items[0];
}

static bool is_lead(const instance *self, size_t launch) {
    return launch == 0 && (!self->is_reference || self->of->shares_arguments);
}

geometry instance_geometry(instance *self, size_t launch) {
    if (is_lead(self, launch)) {
        return self->lead;
    }
    const case_launch *const own = &instance_routine(self)->launches[launch];
    const launch_pair l = {.own = own, .other = self->of->tuned.launches, .named = own};
    geometry g;
    settle_local(self, l, &g);
    settle_global(self, l, &g);
    name_local(self, &self->lead.local);
    return g;
}

static bool fits(const geometry *g, bool has_global, bool must_divide, group_limits most) {
    bool so_far = g->local.dimensions == g->global.dimensions &&
                  extent_total(&g->local) <= MAX(most.total, 1);
    for (int d = 0; so_far && d < g->local.dimensions; d++) {
        const int64_t size = g->local.size[d];
        const extent *const divided = must_divide ? &g->asked : &g->global;
        so_far = size <= MAX(most.sides[d], 1) &&
                 (!has_global || (divided->size[d] % size == 0 && size / 2 < g->asked.size[d]));
    }
    return so_far;
}

bool instance_is_wanted(const kernel_case *c, int64_t variant, const int64_t *at,
                        group_limits most) {
    for (size_t i = 0; c->reference.count > 0 && variant == 0 && i < c->choice_count; i++) {
        if (!states_problem(c, i) && at[i] != 0) {
            return false;
        }
    }
    instance self;
    begin(&self, c, variant, at);
    bool wanted = meets_requirements(&self);
    for (size_t launch = 0; wanted && !self.is_reference && launch < c->tuned.count; launch++) {
        const shape_list *const locals = &c->tuned.launches[launch].locals;
        const size_t position = position_in(&self, locals);
        if (position < locals->named) {
            continue;
        }
        if (launch == 0) {
            settle_lead(&self);
        }
        const geometry g = instance_geometry(&self, launch);
        wanted = fits(&g, !self.faulty_option, position >= locals->first_divisor, most);
    }
    return wanted;
}

void instance_add_value(const instance *self, size_t macro_index, text *out) {
    if (self->values[macro_index]) {
        text_add(out, self->values[macro_index]);
    } else {
        text_printf(out, "%" PRId64,
                    self->numbers[macro_index] == ABSENT ? 0 : self->numbers[macro_index]);
    }
}

const char *fault_words(evaluation fault) {
    return fault == DIVIDES_BY_ZERO ? "divides by zero"
           : fault == OVERFLOWS     ? "overflows 64 bits"
                                    : "follows the local size, which is left to the driver";
}

bool instance_takes(const instance *self, size_t index) {
    const operand *const o = &self->of->operands[index];
    return self->is_reference ? o->in_reference : o->in_tuned;
}

// What a launch gives in place follows that launch's own local size.
static bool fill(const instance *self, const argument_form *form, bool follows_lead, size_t launch,
                 text *out, text *problem) {
    instance within = *self;
    if (!follows_lead && form->gap_count > 0) {
        const geometry g = instance_geometry(&within, launch);
        name_local(&within, &g.local);
    }
    const evaluation how = form_fill(form, within.numbers, within.values, out);
    if (how != EVALUATED) {
        text_printf(problem, "an expression of --arg %s %s", form->typed, fault_words(how));
    }
    return how == EVALUATED;
}

bool instance_argument(const instance *self, size_t index, argument *out, text *problem) {
    const operand *const o = &self->of->operands[index];
    text filled = {0};
    *out = (argument){0};
    const bool valid = fill(self, &o->form, o->name != NULL, o->launch, &filled, problem) &&
                       argument_parse(out, text_string(&filled), self->of->files, problem);
    if (o->name) {
        free(out->title);
        out->title = duplicate(o->name);
    }
    text_free(&filled);
    return valid;
}

bool instance_needs_answer(const instance *self) {
    bool needs = false;
    text ignored = {0};
    for (size_t i = 0; i < self->of->operand_count && !needs; i++) {
        argument a = {0};
        needs = instance_takes(self, i) && instance_argument(self, i, &a, &ignored) &&
                argument_needs_reference(&a);
        argument_free(&a);
    }
    text_free(&ignored);
    return needs;
}

bool instance_has_standard(const instance *self) {
    return !self->is_reference && (self->of->reference.count > 0 || self->of->against);
}

int64_t instance_bytes(const instance *self, size_t index, const argument *a) {
    const operand *const o = &self->of->operands[index];
    if (a->bytes > 0 || o->name || is_lead(self, o->launch)) {
        return argument_bytes(a, extent_total(&self->work_items));
    }
    instance within = *self;
    const geometry g = instance_geometry(&within, o->launch);
    return argument_bytes(a, extent_total(&g.asked));
}

bool instance_window(const instance *self, size_t launch, const launch_argument *given,
                     const argument *a, window *out, text *problem) {
    const int64_t bytes = instance_bytes(self, given->operand, a);
    *out = (window){.bytes = bytes};
    text filled = {0};
    bool valid =
        !given->window.typed || fill(self, &given->window, false, launch, &filled, problem);
    if (valid && given->window.typed) {
        valid = argument_is_memory(a) && !argument_is_image(a) &&
                window_parse(text_string(&filled), &out->offset, &out->bytes) &&
                out->offset < bytes;
        out->bytes = valid && out->bytes == ABSENT ? bytes - out->offset : out->bytes;
        valid = valid && out->bytes <= bytes - out->offset;
        if (!valid) {
            text_printf(problem, "%s+%s is no part of a buffer of %" PRId64 " bytes", a->title,
                        text_string(&filled), bytes);
        }
    }
    text_free(&filled);
    return valid;
}

uint64_t instance_problem(const instance *self) {
    const kernel_case *const c = self->of;
    uint64_t hash = c->global_states_problem
                        ? hash_bytes(0, self->work_items.size, sizeof self->work_items.size)
                        : 0;
    for (size_t i = 0; i < c->macros.count; i++) {
        hash = c->macros.items[i].states_problem ? hash_string(hash, self->values[i]) : hash;
    }
    return hash | 1;
}
