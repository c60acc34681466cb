#include "case/launches.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_text.h"

bool or_refuse(case_maker *m, const setting *said, bool valid) {
    const char *const place = said ? said->place : m->made->said.path;
    if (!valid) {
        text_printf(m->problem, "%s%s%s", place ? place : "", place ? ": " : "",
                    text_string(&m->why));
    }
    text_clear(&m->why);
    return valid;
}

bool or_refuse_value(case_maker *m, const setting *said, bool valid) {
    if (!valid) {
        text_printf(m->problem, "%s takes %s, not '%.200s'", said->place, text_string(&m->why),
                    said->value);
    }
    text_clear(&m->why);
    return valid;
}

bool refuse_setting(case_maker *m, const setting *said, const char *format, ...) {
    va_list args;
    va_start(args, format);
    text_vprintf(&m->why, format, args);
    va_end(args);
    return or_refuse(m, said, false);
}

// Launches are numbered through the tuned ones and then the reference's.
static size_t count_launches(const kernel_case *c) {
    return c->tuned.count + c->reference.count;
}

static case_launch *launch_at(const kernel_case *c, size_t at) {
    return at < c->tuned.count ? &c->tuned.launches[at]
                               : &c->reference.launches[at - c->tuned.count];
}

static setting_slot slot_at(const kernel_case *c, size_t at, case_field field) {
    const bool of_reference = at >= c->tuned.count;
    return (setting_slot){.field = field,
                          .of_reference = of_reference,
                          .launch = at - (of_reference ? c->tuned.count : 0)};
}

// ---- Kernels

static bool settings_find_their_launches(case_maker *m) {
    const kernel_case *const c = m->made;
    for (size_t i = 0; i < c->said.count; i++) {
        const setting *const said = &c->said.items[i];
        const case_field field = said->key->field;
        const size_t count = said->of_reference ? c->reference.count : c->tuned.count;
        if (count == 0) {
            return refuse_setting(m, said, "there is no reference for it. Give --reference");
        }
        if (said->launch >= count) {
            return refuse_setting(m, said, "the case has no launch %zu", said->launch + 1);
        }
        if (field >= FIELD_KERNEL && field <= FIELD_ARG && !said->is_numbered && count > 1) {
            const bool takes_number =
                said->is_option && (field == FIELD_GLOBAL || field == FIELD_LOCAL);
            return refuse_setting(m, said, "that is for a case with one launch, and this has %zu%s",
                                  count, takes_number ? ". Say which, as in 1:64" : "");
        }
    }
    return true;
}

static bool is_name(const char *word, size_t length) {
    return length > 0 && c_word_length(word) == length && !isdigit((unsigned char)*word);
}

static bool add_kernels(case_maker *m, case_launch *to, const setting *said, size_t most) {
    const size_t known = to->kernels.count;
    string_list_split(&to->kernels, said->value, LIST_SEPARATORS);
    text_printf(&m->why,
                most > 1 ? "the names of up to %zu functions, each once"
                         : "the name of %zu function",
                most);
    bool valid = to->kernels.count > known && to->kernels.count <= most;
    for (size_t i = known; valid && i < to->kernels.count; i++) {
        const char *const name = to->kernels.items[i];
        valid = is_name(name, strlen(name)) && string_list_find(&to->kernels, name) == i;
    }
    return or_refuse_value(m, said, valid);
}

// With none named, the source must have just one besides the reference.
static bool find_kernel(case_maker *m) {
    const kernel_case *const c = m->made;
    string_list *const kernels = &c->tuned.launches->kernels;
    string_list found = {0};
    text names = {0};
    source_find_kernels(&c->tuned.source, &found);
    for (size_t i = 0; i < found.count; i++) {
        bool is_reference = false;
        for (size_t r = 0; r < c->reference.count && found.count > 1; r++) {
            is_reference |= strcmp(found.items[i], c->reference.launches[r].kernels.items[0]) == 0;
        }
        if (!is_reference) {
            string_list_add(kernels, found.items[i]);
        }
        text_join(&names, ", ", found.items[i]);
    }
    if (kernels->count != 1) {
        refuse_setting(m, NULL, "say which kernel with --kernel NAME. %s has %.500s",
                       c->tuned.source.source_count > 1 ? "The source"
                                                        : c->tuned.source.files[0]->path,
                       found.count > 0 ? names.bytes : "none that is plain to see");
    }
    text_free(&names);
    string_list_free(&found);
    return kernels->count == 1;
}

bool make_kernels(case_maker *m) {
    kernel_case *const c = m->made;
    c->tuned.count = description_count_launches(&c->said, false);
    c->tuned.launches = allocate(c->tuned.count, sizeof *c->tuned.launches);
    c->reference.count = description_count_launches(&c->said, true);
    c->reference.launches = allocate(c->reference.count, sizeof *c->reference.launches);
    bool valid = settings_find_their_launches(m);
    for (size_t at = 0; valid && at < count_launches(c); at++) {
        const setting_slot slot = slot_at(c, at, FIELD_KERNEL);
        const size_t most = c->tuned.count == 1 && at == 0 ? MOST_KERNELS : 1;
        const setting *said = slot.of_reference ? description_last(&c->said, slot)
                                                : description_next(&c->said, slot, NULL);
        for (; valid && said; said = description_next(&c->said, slot, said)) {
            valid = add_kernels(m, launch_at(c, at), said, most);
        }
    }
    return valid && (c->tuned.launches->kernels.count > 0 || find_kernel(m));
}

// ---- Arguments

static size_t find_buffer(const kernel_case *c, const char *name, size_t length) {
    for (size_t i = 0; i < c->operand_count && c->operands[i].name; i++) {
        if (strlen(c->operands[i].name) == length &&
            strncmp(c->operands[i].name, name, length) == 0) {
            return i;
        }
    }
    return NULL_OPERAND;
}

// `name_length` is 0 for one that has none.
static bool add_operand(case_maker *m, const setting *said, size_t name_length) {
    kernel_case *const c = m->made;
    c->operands = room_for_one_more(c->operands, c->operand_count, sizeof *c->operands);
    operand *const added = &c->operands[c->operand_count++];
    *added = (operand){.said = said, .launch = said->launch};
    if (name_length > 0) {
        added->name = duplicate(said->value);
        added->name[name_length] = '\0';
    }
    const char *const typed = said->value + name_length + (name_length > 0);
    return or_refuse(m, said, form_compile(&added->form, typed, &c->macros, c->files, &m->why));
}

static bool add_buffer(case_maker *m, const setting *said) {
    const size_t length = strcspn(said->value, "=");
    text_add(&m->why, "NAME=ARGUMENT, such as x=in:float:1M, with each name once");
    return or_refuse_value(m, said,
                           is_name(said->value, length) && said->value[length] &&
                               find_buffer(m->made, said->value, length) == NULL_OPERAND) &&
           add_operand(m, said, length);
}

static bool refuse_name(case_maker *m, const setting *said, size_t length) {
    const kernel_case *const c = m->made;
    text_printf(&m->why, "no buffer is called '%.*s'. The case has", (int)MIN(length, 100),
                said->value);
    size_t i = 0;
    for (; i < c->operand_count && c->operands[i].name; i++) {
        text_printf(&m->why, "%s %s", i > 0 ? "," : "", c->operands[i].name);
    }
    return refuse_setting(m, said, i > 0 ? " and no others" : " none with a name");
}

static bool add_argument(case_maker *m, case_launch *to, const setting *said) {
    kernel_case *const c = m->made;
    if (to->argument_count == MOST_ARGUMENTS) {
        return refuse_setting(m, said, "the limit is %d arguments for a launch", MOST_ARGUMENTS);
    }
    to->arguments = room_for_one_more(to->arguments, to->argument_count, sizeof *to->arguments);
    launch_argument *const added = &to->arguments[to->argument_count++];
    const size_t length = c_word_length(said->value);
    const bool names_one = length > 0 && strchr("+", said->value[length]);
    *added = (launch_argument){.operand =
                                   names_one ? find_buffer(c, said->value, length) : NULL_OPERAND};
    if (added->operand != NULL_OPERAND) {
        return !said->value[length] ||
               or_refuse(m, said,
                         form_compile(&added->window, said->value + length + 1, &c->macros,
                                      c->files, &m->why) &&
                             form_check_window(&added->window, &c->macros, &m->why));
    }
    if (strcmp(said->value, "null") == 0) {
        return true;
    }
    if (names_one && choice_index("sampler", said->value) < 0) {
        return refuse_name(m, said, length);
    }
    added->operand = c->operand_count;
    return add_operand(m, said, 0);
}

static bool check_operand(case_maker *m, const operand *o) {
    const kernel_case *const c = m->made;
    if (!form_check(&o->form, &c->macros, c->files, &m->why)) {
        text_printf(m->problem, "%s%s %s", o->said->place, o->said->is_option ? "" : ":",
                    text_string(&m->why));
        return false;
    }
    const setting *const first =
        description_next(&c->said, (setting_slot){.field = FIELD_ARG}, NULL);
    const bool is_replaced = first && first->is_option && !o->said->is_option;
    const bool is_output = strncmp(o->form.typed, "out:", 4) == 0 ||
                           strncmp(o->form.typed, "inout:", 6) == 0 ||
                           strncmp(o->form.typed, "sum:", 4) == 0;
    if (is_output && !o->in_tuned && !o->in_reference && !is_replaced) {
        return refuse_setting(m, o->said, "no launch takes this output, so nothing would check it");
    }
    if (c->reference.count > 0 && o->in_tuned != o->in_reference &&
        form_needs_reference(&o->form, &c->macros, c->files)) {
        return refuse_setting(
            m, o->said,
            "only %s this output, so there is nothing to compare. Give both the same "
            "buffer by its name, or make it scratch",
            o->in_tuned ? "the tuned launches take" : "the reference takes");
    }
    return true;
}

bool make_arguments(case_maker *m) {
    kernel_case *const c = m->made;
    const setting *said = NULL;
    bool valid = true;
    while (valid &&
           (said = description_next(&c->said, (setting_slot){.field = FIELD_BUFFER}, said))) {
        valid = add_buffer(m, said);
    }
    for (size_t at = 0; valid && at < count_launches(c); at++) {
        case_launch *const l = launch_at(c, at);
        while (valid && (said = description_next(&c->said, slot_at(c, at, FIELD_ARG), said))) {
            valid = add_argument(m, l, said);
        }
        if (at == 1 && c->reference.count == 1 && c->tuned.count == 1 && l->argument_count == 0) {
            c->shares_arguments = true;
            l->arguments = c->tuned.launches->arguments;
            l->argument_count = c->tuned.launches->argument_count;
        }
        for (size_t i = 0; valid && i < l->argument_count; i++) {
            if (l->arguments[i].operand != NULL_OPERAND) {
                operand *const o = &c->operands[l->arguments[i].operand];
                *(at < c->tuned.count ? &o->in_tuned : &o->in_reference) = true;
            }
        }
    }
    macros_trace_followers(&c->macros);
    // A worker's case has been checked, and checking opens files.
    for (size_t i = 0; valid && !c->files->is_recalled && i < c->operand_count; i++) {
        valid = check_operand(m, &c->operands[i]);
    }
    return valid;
}

// ---- Shapes

// Where there is only one shape, the last that was given counts.
static bool add_shapes(case_maker *m, shape_list *list, setting_slot slot) {
    const description *const all = &m->made->said;
    const bool takes_one = slot.of_reference || slot.field == FIELD_OFFSET;
    const setting *said =
        takes_one ? description_last(all, slot) : description_next(all, slot, NULL);
    for (; said; said = description_next(all, slot, said)) {
        if (!or_refuse_value(m, said, shapes_add(list, said->value, &m->why))) {
            return false;
        }
        text_add(&m->why, "one shape");
        if (!or_refuse_value(m, said,
                             !takes_one ||
                                 (!list->all && !list->divisors && list->spellings.count == 1))) {
            return false;
        }
    }
    return true;
}

static bool compile_shapes(case_maker *m, shape_list *list, setting_slot slot,
                           const shape_list *globals) {
    return or_refuse(m, description_last(&m->made->said, slot),
                     shapes_compile(list, &m->made->macros, globals, &m->why));
}

static void add_default_locals(case_maker *m, size_t at) {
    const kernel_case *const c = m->made;
    case_launch *const l = launch_at(c, at);
    bool needs_sizes = false;
    for (size_t i = c->macros.count; i < c->macros.count + LOCAL_NAMES; i++) {
        needs_sizes |= at == 0 ? case_uses(c, i) : shapes_use(&l->globals, i);
    }
    shapes_add(&l->locals,
               needs_sizes                      ? "all"
               : m->quick || c->tuned.count > 1 ? "auto"
                                                : "auto,all",
               &m->why);
    text_clear(&m->why);
}

static bool is_set(const kernel_case *c, setting_slot slot, bool otherwise) {
    const setting *const said = description_last(&c->said, slot);
    return said ? strcmp(said->value, "true") == 0 : otherwise;
}

static bool make_shapes_of(case_maker *m, size_t at) {
    const kernel_case *const c = m->made;
    case_launch *const l = launch_at(c, at);
    const setting_slot global = slot_at(c, at, FIELD_GLOBAL);
    const setting_slot local = slot_at(c, at, FIELD_LOCAL);
    const setting_slot offset = slot_at(c, at, FIELD_OFFSET);
    l->globals.least = l->locals.least = 1;
    l->locals.is_local = true;
    const setting *const everywhere =
        description_last(&c->said, (setting_slot){.field = FIELD_ROUND_UP});
    l->round_up = (everywhere && everywhere->is_option) ||
                  is_set(c, slot_at(c, at, FIELD_LAUNCH_ROUND_UP),
                         is_set(c, (setting_slot){.field = FIELD_ROUND_UP}, false));
    if (!add_shapes(m, &l->globals, global) || !add_shapes(m, &l->locals, local) ||
        !add_shapes(m, &l->offsets, offset) || !compile_shapes(m, &l->globals, global, NULL) ||
        !compile_shapes(m, &l->offsets, offset, NULL)) {
        return false;
    }
    if (l->globals.named == 0 && (!global.of_reference || c->reference.count > 1)) {
        return c->said.path
                   ? refuse_setting(m, NULL, "%s[%zu]: it needs the key global, such as \"1M\"",
                                    global.of_reference ? "reference" : "launches", global.launch)
                   : refuse_setting(
                         m, NULL,
                         "--global is needed: the work-items to launch, such as 1M or 4096x4096");
    }
    if (!global.of_reference && !description_last(&c->said, local)) {
        add_default_locals(m, at);
    }
    if (!compile_shapes(m, &l->locals, local, &l->globals)) {
        return false;
    }
    return global.of_reference || l->locals.spellings.count > 0 ||
           refuse_setting(m, description_last(&c->said, local),
                          "the global size never has a value");
}

bool make_shapes(case_maker *m) {
    kernel_case *const c = m->made;
    for (size_t at = 0; at < count_launches(c); at++) {
        if (!make_shapes_of(m, at)) {
            return false;
        }
    }
    c->choice_count = c->macros.count;
    for (size_t i = 0; i < 2 * c->tuned.count; i++) {
        shape_list *const list = routine_shapes(&c->tuned, i);
        list->choice = i < 2 || list->spellings.count > 1 ? c->choice_count++ : SIZE_MAX;
    }
    c->global_states_problem = !shapes_have_expressions(&c->tuned.launches->globals);
    for (size_t i = 0; i < c->macros.count; i++) {
        c->global_states_problem &= c->macros.items[i].kind == MACRO_DEFINE;
    }
    return c->choice_count <= MOST_CHOICES ||
           refuse_setting(m, NULL, "the limit is %d macros and lists of shapes together",
                          MOST_CHOICES);
}

bool case_uses(const kernel_case *self, size_t name) {
    bool used = expression_uses(&self->flops.formula, name) ||
                expression_uses(&self->ops.formula, name) ||
                expression_uses(&self->bytes_moved.formula, name);
    for (size_t i = 0; i < self->macros.count; i++) {
        used |= expression_uses(&self->macros.items[i].formula, name);
    }
    for (size_t i = 0; i < self->requirement_count; i++) {
        used |= expression_uses(&self->requirements[i].formula, name);
    }
    for (size_t i = 0; i < self->operand_count; i++) {
        used |= form_uses(&self->operands[i].form, name);
    }
    for (size_t at = 0; at < count_launches(self); at++) {
        const case_launch *const l = launch_at(self, at);
        used |= shapes_use(&l->globals, name) || shapes_use(&l->locals, name) ||
                shapes_use(&l->offsets, name);
        for (size_t i = 0; i < l->argument_count; i++) {
            used |= form_uses(&l->arguments[i].window, name);
        }
    }
    return used;
}
