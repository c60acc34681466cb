#include "case/macros.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_text.h"
#include "expression/list.h"
#include "record/result.h"

const char *const MACRO_OPTIONS[] = {"-D", "--problem", "--let"};

int64_t macro_number(const char *value) {
    expression e = {0};
    text ignored = {0};
    int64_t number = ABSENT;
    const bool known = expression_compile(&e, value, &(string_list){0}, &ignored) &&
                       expression_evaluate(&e, NULL, &number) == EVALUATED;
    expression_free(&e);
    text_free(&ignored);
    return known ? number : ABSENT;
}

static void add_value(macro *m, const char *value) {
    m->numbers = room_for_one_more(m->numbers, m->values.count, sizeof *m->numbers);
    m->numbers[m->values.count] = macro_number(value);
    string_list_add(&m->values, value);
}

// A range, or a number such as 4K, is spelled out. Anything else goes to the compiler as typed.
static bool add_item(macro *m, const char *item) {
    static const list_rules RULES = {.least = -(INT64_C(1) << 60), .most = INT64_C(1) << 60};
    const char *const dots = strstr(item, "..");
    int64_t last = 0;
    if (!dots && !(strpbrk(item, "KMGTkmgt") && number_parse(item, &last))) {
        add_value(m, item);
        return true;
    }
    number_list range = {0};
    bool valid = list_parse(&range, item, &RULES);
    // 0..3 is more likely meant to count than to double.
    if (valid && dots && number_parse(dots + 2, &last)) {
        valid = list_at(&range, list_count(&range) - 1) == last;
    }
    text digits = {0};
    valid = valid && (int64_t)m->values.count + list_count(&range) <= MOST_MACRO_VALUES;
    for (int64_t i = 0; valid && i < list_count(&range); i++) {
        text_clear(&digits);
        text_printf(&digits, "%" PRId64, list_at(&range, i));
        add_value(m, digits.bytes);
    }
    text_free(&digits);
    list_free(&range);
    return valid;
}

// NULL when there is no room for another.
static macro *macro_named(macro_set *macros, const char *name, size_t length, macro_kind kind) {
    for (macro *m = macros->items; WITHIN(m, macros->items, macros->count); m++) {
        if (strlen(m->name) == length && strncmp(m->name, name, length) == 0) {
            return m;
        }
    }
    if (macros->count == MOST_MACROS) {
        return NULL;
    }
    macro *const added = &macros->items[macros->count++];
    *added = (macro){.name = duplicate(name), .kind = kind, .states_problem = kind != MACRO_DEFINE};
    added->name[length] = '\0';
    text label = {0};
    add_param_of_macro(&label, added->name);
    added->label = label.bytes;
    return added;
}

static bool is_expression(const macro *m) {
    return m->values.count > 0 && *m->values.items[0] == '{';
}

bool macros_add(macro_set *macros, const char *definition, macro_kind kind, text *problem) {
    const size_t length = c_word_length(definition);
    text_printf(
        problem,
        "NAME or NAME=LIST, for up to %d names of %d values: TILE=8,16, TILE=8..64 to double "
        "up to exactly 64, MODE=0..3+1 to count, or 'SIDE={2*TILE}' alone",
        MOST_MACROS, MOST_MACRO_VALUES);
    if (length == 0 || isdigit((unsigned char)*definition) || !strchr("=", definition[length])) {
        return false;
    }
    macro *const m = macro_named(macros, definition, length, kind);
    if (!m || is_expression(m)) {
        return false;
    }
    if (m->kind != kind) {
        text_clear(problem);
        text_printf(problem, "a name that is not a %s already", MACRO_OPTIONS[m->kind]);
        return false;
    }
    const char *const list = definition[length] ? definition + length + 1 : "1";
    if (*list == '{') {
        add_value(m, list);
        m->numbers[m->values.count - 1] = 1; // stands in for it wherever a number must
        return m->values.count == 1;
    }
    string_list items = {0};
    string_list_split(&items, list, LIST_SEPARATORS);
    bool valid = items.count > 0 && items.count <= MOST_MACRO_VALUES;
    for (size_t i = 0; valid && i < items.count; i++) {
        valid = *items.items[i] != '{' && add_item(m, items.items[i]);
    }
    string_list_free(&items);
    return valid;
}

static bool compile_follower(macro_set *macros, macro *m, text *problem) {
    const char *const typed = m->values.items[0];
    size_t end = 0;
    m->states_problem = false;
    if (!expression_compile_braces(&m->formula, typed, &end, &macros->names, problem)) {
        return false;
    }
    if (typed[end]) {
        text_printf(problem, "braces must hold the whole value, which they do not in %s", typed);
    }
    return !typed[end] && macros_are_numbers(macros, &m->formula, problem);
}

// Returns a follower that follows itself, or one that does, if there is any.
static const macro *order_followers(macro_set *macros) {
    bool is_placed[MOST_MACROS] = {false};
    const macro *waiting = NULL;
    for (size_t before = SIZE_MAX; before != macros->follower_count;) {
        before = macros->follower_count;
        waiting = NULL;
        for (size_t i = 0; i < macros->count; i++) {
            const macro *const m = &macros->items[i];
            if (!macro_follows(m) || is_placed[i]) {
                continue;
            }
            bool waits = false;
            for (size_t used = 0; used < macros->count; used++) {
                waits |= macro_follows(&macros->items[used]) && !is_placed[used] &&
                         expression_uses(&m->formula, used);
            }
            if (waits) {
                waiting = m;
            } else {
                is_placed[i] = true;
                macros->followers[macros->follower_count++] = i;
            }
        }
    }
    return waiting;
}

const macro *macros_complete(macro_set *macros, text *problem) {
    macro *first_tuned = macros->items;
    for (macro *m = macros->items; WITHIN(m, macros->items, macros->count); m++) {
        const macro moved = *m;
        if (moved.states_problem) {
            memmove(first_tuned + 1, first_tuned, (size_t)(m - first_tuned) * sizeof *m);
            *first_tuned++ = moved;
        }
    }
    for (size_t i = 0; i < macros->count; i++) {
        string_list_add(&macros->names, macros->items[i].name);
    }
    string_list_split(&macros->names, "local_x local_y local_z", " ");
    for (macro *m = macros->items; WITHIN(m, macros->items, macros->count); m++) {
        if (is_expression(m) && !compile_follower(macros, m, problem)) {
            return m;
        }
    }
    const macro *const circular = order_followers(macros);
    text_add(problem, circular ? "macros follow each other in a circle" : "");
    return circular;
}

void macros_trace_followers(macro_set *macros) {
    for (size_t i = 0; i < macros->follower_count; i++) {
        macro *const m = &macros->items[macros->followers[i]];
        m->follows_local = macros_follows_local(macros, &m->formula);
        m->follows_tuning = macros_follows_tuning(macros, &m->formula);
    }
}

void macros_free(macro_set *macros) {
    for (macro *m = macros->items; WITHIN(m, macros->items, macros->count); m++) {
        free(m->name);
        free(m->label);
        free(m->numbers);
        free(m->against);
        string_list_free(&m->values);
        expression_free(&m->formula);
    }
    string_list_free(&macros->names);
}

bool macros_are_numbers(const macro_set *macros, const expression *e, text *problem) {
    for (size_t i = 0; i < macros->count; i++) {
        const macro *const m = &macros->items[i];
        for (size_t v = expression_uses(e, i) ? 0 : m->values.count; v < m->values.count; v++) {
            if (m->numbers[v] == ABSENT) {
                text_printf(problem, "%s=%s is no whole number, so nothing can be computed from it",
                            m->name, m->values.items[v]);
                return false;
            }
        }
    }
    return true;
}

bool macros_follows_local(const macro_set *macros, const expression *e) {
    bool follows = false;
    for (size_t i = 0; i < macros->count + LOCAL_NAMES; i++) {
        follows |= (i >= macros->count || macros->items[i].follows_local) && expression_uses(e, i);
    }
    return follows;
}

bool macros_follows_tuning(const macro_set *macros, const expression *e) {
    bool follows = macros_follows_local(macros, e);
    for (size_t i = 0; i < macros->count; i++) {
        const macro *const m = &macros->items[i];
        follows |=
            (macro_follows(m) ? m->follows_tuning : !m->states_problem) && expression_uses(e, i);
    }
    return follows;
}

evaluation macros_evaluate_followers(const macro_set *macros, int64_t *numbers) {
    evaluation first = EVALUATED;
    for (size_t i = 0; i < macros->follower_count; i++) {
        const size_t at = macros->followers[i];
        int64_t number = 0;
        const evaluation how = expression_evaluate(&macros->items[at].formula, numbers, &number);
        numbers[at] = how == EVALUATED ? number : ABSENT;
        first = first == EVALUATED ? how : first;
    }
    return first;
}
