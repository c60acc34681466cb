#include "tune/macros.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/options.h"
#include "expression/list.h"
#include "tune/source.h"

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
    bool valid = list_parse(&range, item, &RULES) && list_count(&range) <= MOST_MACRO_VALUES;
    // 0..3 is more likely meant to count than to double.
    if (valid && dots && number_parse(dots + 2, &last)) {
        valid = list_at(&range, list_count(&range) - 1) == last;
    }
    text digits = {0};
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
static macro *macro_named(macro_set *macros, const char *name, size_t length, bool as_problem) {
    for (macro *m = macros->items; WITHIN(m, macros->items, macros->count); m++) {
        if (strlen(m->name) == length && strncmp(m->name, name, length) == 0) {
            return m;
        }
    }
    if (macros->count == MOST_MACROS) {
        return NULL;
    }
    macro *const added = &macros->items[macros->count++];
    *added = (macro){duplicate(name), .given_as_problem = as_problem, .states_problem = as_problem};
    added->name[length] = '\0';
    return added;
}

bool macros_add(macro_set *macros, const char *definition, bool as_problem, text *problem) {
    const size_t length = word_length(definition);
    text_printf(problem,
                "NAME or NAME=LIST, for up to %d names: TILE=8,16, TILE=8..64 to double up to "
                "exactly 64, or MODE=0..3+1 to count",
                MOST_MACROS);
    if (length == 0 || isdigit((unsigned char)*definition) || !strchr("=", definition[length])) {
        return false;
    }
    macro *const m = macro_named(macros, definition, length, as_problem);
    if (m && m->given_as_problem != as_problem) {
        text_printf(problem, ". %s cannot be both a -D and a --problem", m->name);
        return false;
    }
    string_list items = {0};
    string_list_split(&items, definition[length] ? definition + length + 1 : "1", LIST_SEPARATORS);
    bool valid = m && items.count > 0;
    for (size_t i = 0; valid && i < items.count; i++) {
        valid = add_item(m, items.items[i]);
    }
    string_list_free(&items);
    return valid;
}

void macros_complete(macro_set *macros) {
    macro *first_tuned = macros->items;
    for (macro *m = macros->items; WITHIN(m, macros->items, macros->count); m++) {
        const macro moved = *m;
        if (moved.given_as_problem) {
            memmove(first_tuned + 1, first_tuned, (size_t)(m - first_tuned) * sizeof *m);
            *first_tuned++ = moved;
        }
    }
    for (size_t i = 0; i < macros->count; i++) {
        string_list_add(&macros->names, macros->items[i].name);
    }
    string_list_split(&macros->names, "local_x local_y local_z", " ");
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
    for (size_t i = 0; i < LOCAL_NAMES; i++) {
        follows |= expression_uses(e, macros->count + i);
    }
    return follows;
}

bool macros_follows_tuning(const macro_set *macros, const expression *e) {
    bool follows = macros_follows_local(macros, e);
    for (size_t i = 0; i < macros->count; i++) {
        follows |= !macros->items[i].states_problem && expression_uses(e, i);
    }
    return follows;
}
