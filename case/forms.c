#include "case/forms.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"

static bool is_argument(const char *typed, file_store *files) {
    argument parsed;
    text ignored = {0};
    const bool valid = argument_parse(&parsed, typed, files, &ignored);
    argument_free(&parsed);
    text_free(&ignored);
    return valid;
}

// Floats and doubles are other inputs and other answers, while float2 and float4 are not.
static bool changes_scalar_type(const macro *m) {
    element_type first;
    element_type other;
    bool changes = false;
    for (size_t i = 1; i < m->values.count && element_type_parse(m->values.items[0], &first); i++) {
        changes |= element_type_parse(m->values.items[i], &other) && other.scalar != first.scalar;
    }
    return changes;
}

static bool compile_gap(argument_form *out, size_t *at, macro_set *macros, text *problem) {
    out->gaps = room_for_one_more(out->gaps, out->gap_count, sizeof *out->gaps);
    gap *const g = &out->gaps[out->gap_count++];
    *g = (gap){.start = *at};
    if (!expression_compile_braces(&g->formula, out->typed, at, &macros->names, problem)) {
        return false;
    }
    g->end = *at;
    size_t name = 0;
    if (!expression_is_name(&g->formula, &name) || name >= macros->count) {
        return macros_are_numbers(macros, &g->formula, problem);
    }
    macros->items[name].states_problem |= changes_scalar_type(&macros->items[name]);
    return true;
}

bool form_compile(argument_form *out, const char *typed, macro_set *macros, file_store *files,
                  text *problem) {
    *out = (argument_form){.typed = typed};
    // Braces may also be part of a file's own name.
    const bool is_literal = strchr(typed, '{') && strchr(typed, '@') && is_argument(typed, files);
    for (size_t at = 0; !is_literal && typed[at += strcspn(typed + at, "{")];) {
        if (!compile_gap(out, &at, macros, problem)) {
            return false;
        }
    }
    return true;
}

void form_free(argument_form *self) {
    for (size_t i = 0; i < self->gap_count; i++) {
        expression_free(&self->gaps[i].formula);
    }
    free(self->gaps);
}

// Whether the gap is part of a file's name.
static bool names_file(const argument_form *self, const gap *g) {
    return memchr(self->typed, '@', g->start) != NULL;
}

// With `stand_in`, each number outside a file's name is that instead.
static evaluation fill(const argument_form *self, const int64_t *numbers, const char *const *values,
                       const char *stand_in, text *out) {
    size_t done = 0;
    for (const gap *g = self->gaps; WITHIN(g, self->gaps, self->gap_count); done = g++->end) {
        text_add_bytes(out, self->typed + done, g->start - done);
        size_t name = 0;
        int64_t number = 0;
        const evaluation how = expression_evaluate(&g->formula, numbers, &number);
        if (how != EVALUATED && expression_is_name(&g->formula, &name) && values[name]) {
            text_add(out, values[name]);
        } else if (stand_in && !names_file(self, g)) {
            text_add(out, stand_in);
        } else if (how == EVALUATED) {
            text_printf(out, "%" PRId64, number);
        } else {
            return how;
        }
    }
    text_add(out, self->typed + done);
    return EVALUATED;
}

evaluation form_fill(const argument_form *self, const int64_t *numbers, const char *const *values,
                     text *out) {
    return fill(self, numbers, values, NULL, out);
}

// With the first value of each macro, and a local size of 1.
static evaluation fill_with_first(const argument_form *self, const macro_set *macros,
                                  const char *stand_in, text *out) {
    int64_t numbers[MOST_NAMES] = {0};
    const char *values[MOST_NAMES] = {0};
    for (size_t i = 0; i < macros->names.count; i++) {
        const macro *const m = i < macros->count ? &macros->items[i] : NULL;
        numbers[i] = m ? m->numbers[0] : 1;
        values[i] = m && !macro_follows(m) ? m->values.items[0] : NULL;
    }
    macros_evaluate_followers(macros, numbers);
    return fill(self, numbers, values, stand_in, out);
}

bool window_parse(const char *typed, int64_t *offset, int64_t *bytes) {
    char *const copy = duplicate(typed);
    char *size = copy;
    *bytes = ABSENT;
    const bool valid = number_parse(cut_field(&size, ":"), offset) && *offset >= 0 &&
                       (!size || (number_parse(size, bytes) && *bytes > 0));
    free(copy);
    return valid;
}

bool form_check_window(const argument_form *self, const macro_set *macros, text *problem) {
    text filled = {0};
    int64_t offset = 0;
    int64_t bytes = 0;
    fill_with_first(self, macros, "2", &filled);
    const bool valid = window_parse(text_string(&filled), &offset, &bytes);
    text_add(problem, valid ? "" : "a sub-buffer is NAME+OFFSET or NAME+OFFSET:SIZE, in bytes");
    text_free(&filled);
    return valid;
}

bool form_needs_reference(const argument_form *self, const macro_set *macros, file_store *files) {
    text filled = {0};
    text ignored = {0};
    argument parsed;
    fill_with_first(self, macros, "2", &filled);
    const bool needs = argument_parse(&parsed, text_string(&filled), files, &ignored) &&
                       argument_needs_reference(&parsed);
    argument_free(&parsed);
    text_free(&ignored);
    text_free(&filled);
    return needs;
}

bool form_check(const argument_form *self, const macro_set *macros, file_store *files,
                text *problem) {
    for (size_t i = 0; i < self->gap_count; i++) {
        const gap *const g = &self->gaps[i];
        if (names_file(self, g) && macros_follows_tuning(macros, &g->formula)) {
            text_printf(problem, "%s: a file's name can follow only a --problem or a --let",
                        self->typed);
            return false;
        }
    }
    // The first values need not make a point, so only a form that also fails with others is wrong.
    text filled = {0};
    bool valid = fill_with_first(self, macros, "2", &filled) != EVALUATED ||
                 is_argument(text_string(&filled), files);
    text first = {0};
    if (!valid) {
        const bool evaluated = fill_with_first(self, macros, NULL, &first) == EVALUATED;
        argument parsed;
        valid = argument_parse(&parsed, text_string(evaluated ? &first : &filled), files, problem);
        argument_free(&parsed);
    }
    text_free(&first);
    text_free(&filled);
    return valid;
}

bool form_uses(const argument_form *self, size_t name) {
    bool used = false;
    for (size_t i = 0; i < self->gap_count; i++) {
        used |= expression_uses(&self->gaps[i].formula, name);
    }
    return used;
}

bool form_follows_tuning(const argument_form *self, const macro_set *macros) {
    bool follows = false;
    for (size_t i = 0; i < self->gap_count; i++) {
        follows |= macros_follows_tuning(macros, &self->gaps[i].formula);
    }
    return follows;
}
