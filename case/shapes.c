#include "case/shapes.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbering.h"
#include "expression/list.h"

extent extent_of(const char *spelling) {
    extent e = {0};
    for (char *end = NULL; isdigit((unsigned char)*spelling) && e.dimensions < 3;
         spelling = end + (*end == 'x')) {
        e.size[e.dimensions++] = strtoll(spelling, &end, 10);
    }
    return e;
}

bool extent_is_spelled(const char *spelling, bool may_be_auto) {
    const extent e = extent_of(spelling);
    text again = {0};
    extent_add(&again, &e);
    const bool same = strcmp(again.bytes, spelling) == 0;
    text_free(&again);
    return same && (e.dimensions > 0 ? extent_total(&e) > 0 : may_be_auto);
}

int64_t extent_total(const extent *e) {
    int64_t total = e->dimensions > 0;
    for (int i = 0; i < e->dimensions; i++) {
        total = saturating_product(total, e->size[i]);
    }
    return total;
}

bool extent_is_from(const extent *e, int64_t least) {
    bool within = true;
    for (int d = 0; d < e->dimensions; d++) {
        within &= e->size[d] >= least;
    }
    return within;
}

void extent_add(text *out, const extent *e) {
    text_add(out, e->dimensions == 0 ? "auto" : "");
    for (int i = 0; i < e->dimensions && i < (int)COUNT_OF(e->size); i++) {
        text_printf(out, "%s%" PRId64, i > 0 ? "x" : "", e->size[i]);
    }
}

// Adds every part between `separators` that stand outside braces, also the empty ones.
static void split_outside_braces(string_list *parts, const char *string, const char *separators) {
    text part = {0};
    int depth = 0;
    do {
        depth += (*string == '{') - (*string == '}');
        if (!*string || (depth == 0 && strchr(separators, *string))) {
            string_list_add(parts, text_string(&part));
            text_clear(&part);
        } else {
            text_add_bytes(&part, string, 1);
        }
    } while (*string++);
    text_free(&part);
}

// Continues each of the shapes with each value of a side, which is a range or an expression.
static bool add_side(string_list *shapes, const char *side, int64_t least) {
    const list_rules rules = {.least = least, .most = INT64_C(1) << 40};
    number_list sizes = {0};
    const int64_t count = *side == '{'                       ? 1
                          : list_parse(&sizes, side, &rules) ? list_count(&sizes)
                                                             : 0;
    const bool valid = count > 0 && count <= MOST_SHAPES / (int64_t)shapes->count;
    string_list longer = {0};
    text spelling = {0};
    for (int64_t i = 0; valid && i < count * (int64_t)shapes->count; i++) {
        text_clear(&spelling);
        text_add(&spelling, shapes->items[i / count]);
        text_join(&spelling, "x", *side == '{' ? side : "");
        if (*side != '{') {
            text_printf(&spelling, "%" PRId64, list_at(&sizes, i % count));
        }
        string_list_add(&longer, spelling.bytes);
    }
    string_list_free(shapes);
    *shapes = longer;
    text_free(&spelling);
    list_free(&sizes);
    return valid;
}

static bool add_item(shape_list *list, const char *item) {
    string_list sides = {0};
    string_list shapes = {0};
    split_outside_braces(&sides, item, "xX");
    string_list_add(&shapes, "");
    bool valid = sides.count <= 3;
    for (size_t d = 0; valid && d < sides.count; d++) {
        valid = add_side(&shapes, sides.items[d], list->least);
    }
    valid &= list->spellings.count + shapes.count <= MOST_SHAPES;
    for (size_t i = 0; valid && i < shapes.count; i++) {
        string_list_add(&list->spellings, shapes.items[i]);
    }
    string_list_free(&sides);
    string_list_free(&shapes);
    return valid;
}

bool shapes_add(shape_list *list, const char *typed, text *problem) {
    string_list items = {0};
    split_outside_braces(&items, typed, LIST_SEPARATORS);
    const char *previous = NULL;
    bool valid = true;
    bool repeats = false; // as in 256,256, which is meant for 256x256
    for (size_t i = 0; valid && i < items.count; i++) {
        const char *const item = items.items[i];
        if (!*item) {
            continue;
        }
        repeats = previous && strcmp(item, previous) == 0;
        previous = item;
        if (repeats) {
            valid = false;
        } else if (list->is_local && choice_index("auto 0", item) >= 0) {
            string_list_add(&list->spellings, "auto");
        } else if (list->is_local && choice_index("all", item) >= 0) {
            list->all = true;
        } else if (list->is_local && choice_index("divisors", item) >= 0) {
            list->divisors = true;
        } else {
            valid = add_item(list, item);
        }
    }
    valid &= previous != NULL;
    string_list_free(&items);
    text_printf(problem,
                "%sup to %d shapes of 1 to 3 sizes%s, such as 256, 16x16, 8..64x4 or '{N/2}x4'",
                list->is_local ? "auto, all, divisors or " : "", MOST_SHAPES,
                list->least ? " above 0" : "");
    text_add(problem, repeats ? ", each once and with x between its dimensions" : "");
    return valid;
}

// Every shape of powers of two that some device's work-groups might have.
static void add_all_shapes(string_list *list, int dimensions) {
    extent e = {dimensions, {1, 1, 1}};
    text spelling = {0};
    for (int d = 0; d >= 0;) {
        text_clear(&spelling);
        extent_add(&spelling, &e);
        string_list_add(list, spelling.bytes);
        for (d = dimensions - 1; d >= 0; e.size[d--] = 1) {
            e.size[d] *= 2;
            if (extent_total(&e) <= MOST_SHAPES) {
                break;
            }
        }
    }
    text_free(&spelling);
}

// No device has larger work-groups.
enum { LARGEST_GROUP = 8192 };

typedef struct {
    shape_list *list;
    numbering seen;
} shape_collector;

static void add_dividing_shapes(shape_collector *to, const extent *global) {
    extent e = {.dimensions = global->dimensions, .size = {1, 1, 1}};
    text spelling = {0};
    for (int d = 0; d >= 0 && to->seen.count <= MOST_SHAPES;) {
        text_clear(&spelling);
        extent_add(&spelling, &e);
        const size_t known = to->seen.count;
        if (numbering_of(&to->seen, hash_string(0, spelling.bytes)) == known) {
            string_list_add(&to->list->spellings, spelling.bytes);
        }
        for (d = e.dimensions - 1; d >= 0; e.size[d--] = 1) {
            do {
                e.size[d]++;
            } while (extent_total(&e) <= LARGEST_GROUP && global->size[d] % e.size[d] != 0);
            if (extent_total(&e) <= LARGEST_GROUP) {
                break;
            }
        }
    }
    text_free(&spelling);
}

// Marks the macros that the shape follows, and returns how many combinations they have.
static int64_t find_followed(const shape *self, const macro_set *macros, bool *is_used) {
    for (size_t i = 0; i < 3 * macros->count; i++) {
        is_used[i / 3] |= expression_uses(&self->sides[i % 3], i / 3);
    }
    for (size_t f = macros->follower_count; f-- > 0;) {
        const size_t at = macros->followers[f];
        for (size_t i = 0; is_used[at] && i < macros->count; i++) {
            is_used[i] |= expression_uses(&macros->items[at].formula, i);
        }
    }
    int64_t combinations = 1;
    for (size_t i = 0; i < macros->count; i++) {
        combinations = saturating_product(combinations,
                                          is_used[i] ? (int64_t)macros->items[i].values.count : 1);
    }
    return combinations;
}

// For every size that one of `globals` can come to.
static bool add_divisors(shape_list *list, const shape_list *globals, const macro_set *macros,
                         text *problem) {
    enum { MOST_SIZES = 1024 };
    shape_collector to = {.list = list};
    for (size_t i = 0; i < list->spellings.count; i++) {
        numbering_of(&to.seen, hash_string(0, list->spellings.items[i]));
    }
    int64_t sizes = 0;
    bool valid = true;
    for (const shape *g = globals->items; valid && WITHIN(g, globals->items, globals->named); g++) {
        bool is_used[MOST_MACROS] = {false};
        const int64_t combinations = find_followed(g, macros, is_used);
        sizes = saturating_sum(sizes, combinations);
        valid = sizes <= MOST_SIZES;
        for (int d = 0; d < 3; d++) {
            valid &= !macros_follows_local(macros, &g->sides[d]);
        }
        for (int64_t combination = 0; valid && combination < combinations; combination++) {
            int64_t numbers[MOST_NAMES] = {0};
            for (size_t i = 0, rest = (size_t)combination; i < macros->count; i++) {
                const size_t count = is_used[i] ? macros->items[i].values.count : 1;
                numbers[i] = macros->items[i].numbers[rest % count];
                rest /= count;
            }
            macros_evaluate_followers(macros, numbers);
            extent size;
            if (shape_evaluate(g, numbers, &size) == EVALUATED && extent_is_from(&size, 1)) {
                add_dividing_shapes(&to, &size);
            }
        }
    }
    valid &= to.seen.count <= MOST_SHAPES;
    numbering_free(&to.seen);
    if (!valid) {
        text_printf(problem,
                    "`divisors` takes up to %d global sizes that do not follow the local size, and "
                    "gives up to %d shapes",
                    MOST_SIZES, MOST_SHAPES);
    }
    return valid;
}

static bool compile_shape(shape *out, const char *spelling, const macro_set *macros, bool is_local,
                          text *problem) {
    for (size_t at = 0; spelling[at] && strcmp(spelling, "auto") != 0; at += spelling[at] != '\0') {
        if (out->fixed.dimensions == 3) {
            text_printf(problem, "%s has more than 3 sides", spelling);
            return false;
        }
        const int d = out->fixed.dimensions++;
        if (spelling[at] != '{') {
            out->fixed.size[d] = strtoll(spelling + at, NULL, 10);
            at += strspn(spelling + at, "0123456789");
            continue;
        }
        if (!expression_compile_braces(&out->sides[d], spelling, &at, &macros->names, problem) ||
            !macros_are_numbers(macros, &out->sides[d], problem)) {
            return false;
        }
        if (is_local && macros_follows_local(macros, &out->sides[d])) {
            text_add(problem, "the local size cannot follow itself");
            return false;
        }
        if (spelling[at] && spelling[at] != 'x') {
            text_printf(problem, "braces must hold a whole side, which they do not in %s",
                        spelling);
            return false;
        }
    }
    return true;
}

bool shapes_compile(shape_list *list, const macro_set *macros, const shape_list *globals,
                    text *problem) {
    list->named = list->spellings.count;
    bool added[4] = {false};
    for (size_t i = 0; list->all && globals && i < globals->spellings.count; i++) {
        const int dimensions = globals->items[i].fixed.dimensions;
        if (!added[dimensions]) {
            add_all_shapes(&list->spellings, dimensions);
        }
        added[dimensions] = true;
    }
    list->first_divisor = list->spellings.count;
    if (list->divisors && globals && !add_divisors(list, globals, macros, problem)) {
        return false;
    }
    list->items = allocate(list->spellings.count, sizeof *list->items);
    for (size_t i = 0; i < list->spellings.count; i++) {
        if (!compile_shape(&list->items[i], list->spellings.items[i], macros, list->is_local,
                           problem)) {
            return false;
        }
    }
    return true;
}

void shapes_free(shape_list *list) {
    for (size_t i = 0; list->items && i < 3 * list->named; i++) {
        expression_free(&list->items[i / 3].sides[i % 3]);
    }
    free(list->items);
    free(list->against);
    string_list_free(&list->spellings);
}

void add_shape_label(text *out, bool is_local, size_t launch) {
    text_add(out, is_local ? "local" : "global");
    if (launch > 0) {
        text_printf(out, ".%zu", launch + 1);
    }
}

bool shapes_use(const shape_list *list, size_t name) {
    bool used = false;
    for (size_t i = 0; i < 3 * list->named; i++) {
        used |= expression_uses(&list->items[i / 3].sides[i % 3], name);
    }
    return used;
}

bool shapes_have_expressions(const shape_list *list) {
    bool found = false;
    for (size_t i = 0; i < list->spellings.count; i++) {
        found |= strchr(list->spellings.items[i], '{') != NULL;
    }
    return found;
}

evaluation shape_evaluate(const shape *self, const int64_t *values, extent *out) {
    *out = self->fixed;
    evaluation how = EVALUATED;
    for (int d = 0; d < out->dimensions && how == EVALUATED; d++) {
        if (self->sides[d].count > 0) {
            how = expression_evaluate(&self->sides[d], values, &out->size[d]);
        }
    }
    return how;
}
