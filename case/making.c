#include "case/making.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"
#include "case/launches.h"
#include "record/result.h"

static const setting *last_of(const kernel_case *c, case_field field, bool of_reference) {
    return description_last(&c->said, (setting_slot){.field = field, .of_reference = of_reference});
}

static bool make_macros(case_maker *m) {
    kernel_case *const c = m->made;
    const setting_slot slot = {.field = FIELD_MACRO};
    for (const setting *said = NULL; (said = description_next(&c->said, slot, said));) {
        const macro_kind kind = (macro_kind)(said->key - CASE_KEYS);
        if (!or_refuse_value(m, said, macros_add(&c->macros, said->value, kind, &m->why))) {
            return false;
        }
    }
    const macro *const bad = macros_complete(&c->macros, &m->why);
    for (const setting *said = NULL; bad && (said = description_next(&c->said, slot, said));) {
        const size_t length = strlen(bad->name);
        if (strncmp(said->value, bad->name, length) == 0 && said->value[length] == '=') {
            return or_refuse(m, said, false);
        }
    }
    macros_trace_followers(&c->macros);
    return !bad;
}

static void add_strict_options(text *out, const char *options) {
    static const char RELAXING[] =
        "-cl-fast-relaxed-math -cl-unsafe-math-optimizations -cl-finite-math-only "
        "-cl-no-signed-zeros -cl-mad-enable -cl-denorms-are-zero -ffast-math -ffp-contract=fast "
        "-cl-fp32-fast-relaxed-math -use_fast_math";
    char *const copy = duplicate(options);
    char *rest = copy;
    for (const char *word = NULL; (word = cut_field(&rest, " \t\r\n"));) {
        if (!*word || choice_index(RELAXING, word) < 0) {
            text_join(out, " ", word);
        }
    }
    free(copy);
}

// A reference has the other's source and options, unless it is given its own.
static bool make_source(case_maker *m, bool of_reference) {
    kernel_case *const c = m->made;
    program_source *const source = of_reference ? &c->reference.source : &c->tuned.source;
    const setting_slot slot = {.field = FIELD_SOURCE,
                               .of_reference = of_reference && last_of(c, FIELD_SOURCE, true)};
    const setting *const binary = slot.of_reference ? NULL : last_of(c, FIELD_BINARY, false);
    // Once it is in the store, it is a source like any other.
    if (binary && !or_refuse(m, binary,
                             store_binary(c->files, binary->value, &m->why) &&
                                 source_add_file(source, binary->value, c->files, &m->why))) {
        return false;
    }
    for (const setting *said = NULL; (said = description_next(&c->said, slot, said));) {
        // A file that is named on the command line needs no place.
        if (!or_refuse(m, said->is_option ? NULL : said,
                       source_add_file(source, said->value, c->files, &m->why))) {
            return false;
        }
    }
    if (source->count == 0) {
        return refuse_setting(m, NULL, "it names no source");
    }
    if (binary && source->count > 1) {
        return refuse_setting(m, binary, "a case has either a binary or a source");
    }
    const setting_slot units = {.field = FIELD_UNIT_OPTIONS, .of_reference = slot.of_reference};
    for (const setting *said = NULL; (said = description_next(&c->said, units, said));) {
        string_list_add(&source->units, said->value);
    }
    if (source->units.count > 0 && source->units.count != source->count) {
        return refuse_setting(m, description_last(&c->said, units), "expected one for each source");
    }
    const setting *const own = last_of(c, FIELD_BUILD_OPTIONS, of_reference);
    const setting *const shared = last_of(c, FIELD_BUILD_OPTIONS, false);
    text options = {0};
    if (own) {
        text_add(&options, own->value);
    } else if (shared) {
        add_strict_options(&options, shared->value);
    }
    source_complete(source, text_string(&options), c->files);
    text_free(&options);
    return true;
}

static bool make_formula(case_maker *m, const setting *said, typed_formula *out) {
    if (!said) {
        return true;
    }
    // A size such as 1.5G is no expression, and has one spelling whichever was typed.
    int64_t amount = 1;
    text typed = {0};
    if (said->key->field != FIELD_REQUIRE && number_parse(said->value, &amount)) {
        text_printf(&typed, "%" PRId64, amount);
    }
    out->typed = typed.bytes ? typed.bytes : duplicate(said->value);
    const macro_set *const macros = &m->made->macros;
    text_add(&m->why, "an amount above 0, such as 128M or '2*N*N'");
    if (!or_refuse_value(m, said, amount > 0) ||
        !or_refuse(m, said,
                   expression_compile(&out->formula, out->typed, &macros->names, &m->why) &&
                       macros_are_numbers(macros, &out->formula, &m->why))) {
        return false;
    }
    out->follows_tuning = macros_follows_tuning(macros, &out->formula);
    return true;
}

static bool make_formulas(case_maker *m) {
    kernel_case *const c = m->made;
    if (last_of(c, FIELD_FLOPS, false) && last_of(c, FIELD_OPS, false)) {
        return refuse_setting(m, NULL, "a row has one figure, so give --flops or --ops");
    }
    bool valid = make_formula(m, last_of(c, FIELD_FLOPS, false), &c->flops) &&
                 make_formula(m, last_of(c, FIELD_OPS, false), &c->ops) &&
                 make_formula(m, last_of(c, FIELD_BYTES_MOVED, false), &c->bytes_moved);
    const setting_slot slot = {.field = FIELD_REQUIRE};
    for (const setting *said = NULL; valid && (said = description_next(&c->said, slot, said));) {
        c->requirements =
            room_for_one_more(c->requirements, c->requirement_count, sizeof *c->requirements);
        typed_formula *const added = &c->requirements[c->requirement_count++];
        *added = (typed_formula){0};
        valid = make_formula(m, said, added);
    }
    return valid;
}

static bool read_allowance(case_maker *m, const setting *said, const char *others, double *out) {
    char *end = NULL;
    *out = said ? strtod(said->value, &end) : 0;
    text_printf(&m->why, "%sa number that is 0 or more, such as 1e-4", others);
    return or_refuse_value(m, said,
                           !said || (end != said->value && !*end && isfinite(*out) && *out >= 0));
}

static bool make_tolerance(case_maker *m) {
    tolerance *const out = &m->made->allowed;
    const setting *const relative = last_of(m->made, FIELD_TOLERANCE, false);
    const setting *const absolute = last_of(m->made, FIELD_ABS_TOLERANCE, false);
    const int word = relative ? choice_index("bits rounding", relative->value) : -1;
    out->rule = word < 0 ? MATCH_VALUES : word == 0 ? MATCH_BITS : MATCH_ROUNDING;
    return (word >= 0 || read_allowance(m, relative, "bits, rounding, or ", &out->relative)) &&
           read_allowance(m, absolute, "", &out->absolute) &&
           (out->rule != MATCH_BITS || out->absolute == 0 ||
            refuse_setting(m, absolute, "--tolerance bits allows no difference"));
}

// Where the value of that name in --against goes. NULL if it cannot be given, or not that value.
static char **place_in_against(kernel_case *c, const char *name, const char *value) {
    char **place = strcmp(name, "kernel") == 0 ? &c->against_kernel : NULL;
    for (macro *m = c->macros.items; WITHIN(m, c->macros.items, c->macros.count); m++) {
        if (!m->states_problem && !macro_follows(m) &&
            (strcmp(m->label, name) == 0 || (!place && strcmp(m->name, name) == 0))) {
            place = &m->against;
        }
    }
    text label = {0};
    for (size_t i = 0; i < 2 * c->tuned.count; i++) {
        shape_list *const list = routine_shapes(&c->tuned, i);
        text_clear(&label);
        add_shape_label(&label, list->is_local, i / 2);
        if (strcmp(label.bytes, name) == 0) {
            place = extent_is_spelled(value, list->is_local) ? &list->against : NULL;
        }
    }
    text_free(&label);
    return place;
}

static bool make_against(case_maker *m) {
    const setting *const said = last_of(m->made, FIELD_AGAINST, false);
    string_list pairs = {0};
    m->made->against = said ? said->value : NULL;
    string_list_split(&pairs, said ? said->value : "", " ");
    bool valid = true;
    for (size_t i = 0; valid && i < pairs.count; i++) {
        char *const pair = pairs.items[i];
        text name = {0};
        text value = {0};
        params_decode(&name, pair, strcspn(pair, "="));
        valid = params_find(pair, text_string(&name), &value) && value.length > 0;
        char **const place =
            valid ? place_in_against(m->made, text_string(&name), value.bytes) : NULL;
        valid = place && !*place;
        if (valid) {
            *place = duplicate(value.bytes);
        }
        text_free(&name);
        text_free(&value);
    }
    string_list_free(&pairs);
    text_add(
        &m->why,
        "NAME=VALUE pairs between spaces, where a NAME is kernel, global, local or that of a -D");
    return or_refuse_value(m, said, valid);
}

static void find_redefinitions(kernel_case *c) {
    for (size_t i = 0; i < c->macros.count; i++) {
        text line = {0};
        if (c->macros.items[i].kind != MACRO_LET &&
            source_find_definition(&c->tuned.source, c->macros.items[i].name, &line)) {
            c->redefinitions[i] = line.bytes;
        }
    }
}

bool case_make(kernel_case *out, description *said, file_store *files, bool quick, text *problem) {
    *out = (kernel_case){.said = *said, .files = files};
    *said = (description){0};
    case_maker m = {.made = out, .quick = quick, .problem = problem};
    const bool valid =
        make_macros(&m) && make_tolerance(&m) && make_source(&m, false) &&
        (description_count_launches(&out->said, true) == 0 || make_source(&m, true)) &&
        make_kernels(&m) && make_arguments(&m) && make_formulas(&m) && make_shapes(&m) &&
        make_against(&m);
    text_free(&m.why);
    if (valid) {
        const setting *const folder = last_of(out, FIELD_SAVE_OUTPUTS, false);
        out->save_folder = folder ? folder->value : NULL;
        find_redefinitions(out);
    }
    return valid;
}

static void free_routine(routine *self, bool borrows_arguments) {
    for (case_launch *l = self->launches; WITHIN(l, self->launches, self->count); l++) {
        string_list_free(&l->kernels);
        shapes_free(&l->globals);
        shapes_free(&l->locals);
        shapes_free(&l->offsets);
        for (size_t i = 0; !borrows_arguments && i < l->argument_count; i++) {
            form_free(&l->arguments[i].window);
        }
        free(borrows_arguments ? NULL : l->arguments);
    }
    free(self->launches);
    source_free(&self->source);
}

static void free_formula(typed_formula *f) {
    free(f->typed);
    expression_free(&f->formula);
}

void case_free(kernel_case *self) {
    for (size_t i = 0; i < self->operand_count; i++) {
        free(self->operands[i].name);
        form_free(&self->operands[i].form);
    }
    for (size_t i = 0; i < self->requirement_count; i++) {
        free_formula(&self->requirements[i]);
    }
    for (size_t i = 0; i < self->macros.count; i++) {
        free(self->redefinitions[i]);
    }
    free_formula(&self->flops);
    free_formula(&self->ops);
    free_formula(&self->bytes_moved);
    free_routine(&self->tuned, false);
    free_routine(&self->reference, self->shares_arguments);
    free(self->operands);
    free(self->requirements);
    free(self->against_kernel);
    macros_free(&self->macros);
    description_free(&self->said);
}
