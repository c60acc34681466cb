#include "tune/shapes.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/options.h"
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
        } else {
            valid = add_item(list, item);
        }
    }
    valid &= previous != NULL;
    string_list_free(&items);
    text_printf(problem,
                "%sup to %d shapes of 1 to 3 sizes%s, such as 256, 16x16, 8..64x4 or '{N/2}x4'",
                list->is_local ? "auto, all or " : "", MOST_SHAPES, list->least ? " above 0" : "");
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

static bool compile_shape(shape *out, const char *spelling, const macro_set *macros, bool is_local,
                          text *problem) {
    for (size_t at = 0; spelling[at] && strcmp(spelling, "auto") != 0; at += spelling[at] != '\0') {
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
    list->items = allocate(list->spellings.count, sizeof *list->items);
    text_printf(problem, "--%s: ", list->option);
    for (size_t i = 0; i < list->spellings.count; i++) {
        if (!compile_shape(&list->items[i], list->spellings.items[i], macros, list->is_local,
                           problem)) {
            return false;
        }
    }
    text_clear(problem);
    return true;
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
