#include "kernel/cases.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/options.h"

int64_t extent_total(const extent *e) {
    int64_t total = e->dimensions > 0;
    for (int i = 0; i < e->dimensions; i++) {
        total = saturating_product(total, e->size[i]);
    }
    return total;
}

void extent_add(text *out, const extent *e) {
    text_add(out, e->dimensions == 0 ? "auto" : "");
    for (int i = 0; i < e->dimensions; i++) {
        text_printf(out, "%s%" PRId64, i > 0 ? "x" : "", e->size[i]);
    }
}

extent extent_of(const char *spelling) {
    extent e = {0};
    for (char *end = NULL; isdigit((unsigned char)*spelling); spelling = end + (*end == 'x')) {
        e.size[e.dimensions++] = strtoll(spelling, &end, 10);
    }
    return e;
}

static void add_extent(string_list *list, extent e) {
    text spelling = {0};
    extent_add(&spelling, &e);
    string_list_add(list, text_string(&spelling));
    text_free(&spelling);
}

// Each side of the x may be a range.
static bool add_shapes(string_list *list, char *item) {
    static const list_rules RULES = {.least = 1, .most = INT64_C(1) << 40};
    number_list sides[3] = {0};
    int dimensions = 0;
    int64_t count = 1;
    for (; item && dimensions < 3; dimensions++) {
        const bool valid = list_parse(&sides[dimensions], cut_field(&item, "xX"), &RULES);
        count = valid ? saturating_product(count, list_count(&sides[dimensions])) : 0;
    }
    const bool valid = !item && count > 0 && count <= MOST_SHAPES - (int64_t)list->count;
    for (int64_t i = 0; valid && i < count; i++) {
        extent e = {.dimensions = dimensions};
        int64_t rest = i;
        for (int d = dimensions - 1; d >= 0; rest /= list_count(&sides[d--])) {
            e.size[d] = list_at(&sides[d], rest % list_count(&sides[d]));
        }
        add_extent(list, e);
    }
    for (size_t d = 0; d < COUNT_OF(sides); d++) {
        list_free(&sides[d]);
    }
    return valid;
}

static bool add_extents(string_list *list, const char *typed, bool *all, text *problem) {
    const bool local = all != NULL;
    string_list items = {0};
    string_list_split(&items, typed, LIST_SEPARATORS);
    bool valid = items.count > 0;
    bool repeats = false; // as in 256,256, which is meant for 256x256
    for (size_t i = 0; valid && i < items.count; i++) {
        repeats = i > 0 && strcmp(items.items[i], items.items[i - 1]) == 0;
        if (repeats) {
            valid = false;
        } else if (local && choice_index("auto 0", items.items[i]) >= 0) {
            add_extent(list, (extent){0});
        } else if (local && strcasecmp(items.items[i], "all") == 0) {
            *all = true;
        } else {
            valid = add_shapes(list, items.items[i]);
        }
    }
    string_list_free(&items);
    text_printf(problem, "%sup to %d shapes of 1 to 3 sizes above 0, such as 256, 16x16 or 8..64x4",
                local ? "auto, all or " : "", MOST_SHAPES);
    text_add(problem, repeats ? ", each once and with x between its dimensions" : "");
    return valid;
}

bool axes_add_globals(kernel_axes *axes, const char *list, text *problem) {
    return add_extents(&axes->globals, list, NULL, problem);
}

bool axes_add_locals(kernel_axes *axes, const char *list, text *problem) {
    return add_extents(&axes->locals, list, &axes->all_locals, problem);
}

// A range is spelled out. Anything else goes to the compiler as it was typed.
static bool add_values(string_list *values, const char *item) {
    static const list_rules RULES = {.least = INT32_MIN, .most = UINT32_MAX};
    if (!strstr(item, "..")) {
        string_list_add(values, item);
        return true;
    }
    number_list range = {0};
    bool valid = list_parse(&range, item, &RULES) && list_count(&range) <= MOST_SHAPES;
    // 0..3 is more likely meant to count than to double.
    int64_t last = 0;
    if (valid && number_parse(strstr(item, "..") + 2, &last)) {
        valid = list_at(&range, list_count(&range) - 1) == last;
    }
    for (int64_t i = 0; valid && i < list_count(&range); i++) {
        string_list_add(values, axis_spell(&AXES[AXIS_VALUE], list_at(&range, i)).s);
    }
    list_free(&range);
    return valid;
}

bool axes_add_macro(kernel_axes *axes, const char *definition, text *problem) {
    size_t length = 0;
    while (isalnum((unsigned char)definition[length]) || definition[length] == '_') {
        length++;
    }
    text_printf(problem,
                "NAME or NAME=LIST, for up to %d names: TILE=8,16, TILE=8..64 to double up to "
                "exactly 64, or MODE=0..3+1 to count",
                MOST_MACROS);
    if (length == 0 || isdigit((unsigned char)*definition) || !strchr("=", definition[length])) {
        return false;
    }
    char *const name = duplicate(definition);
    name[length] = '\0';
    size_t m = 0;
    while (m < axes->macro_names.count && strcmp(axes->macro_names.items[m], name) != 0) {
        m++;
    }
    if (m == axes->macro_names.count) {
        string_list_add(&axes->macro_names, name);
    }
    free(name);
    string_list items = {0};
    string_list_split(&items, definition[length] ? definition + length + 1 : "1", LIST_SEPARATORS);
    bool valid = items.count > 0 && m < MOST_MACROS;
    for (size_t i = 0; valid && i < items.count; i++) {
        valid = add_values(&axes->macro_values[m], items.items[i]);
    }
    string_list_free(&items);
    return valid;
}

// Every shape of powers of two that some device's work-groups might have.
static void add_all_shapes(string_list *list, int dimensions) {
    extent e = {dimensions, {1, 1, 1}};
    for (int d = 0; d >= 0;) {
        add_extent(list, e);
        for (d = dimensions - 1; d >= 0; e.size[d--] = 1) {
            e.size[d] *= 2;
            if (extent_total(&e) <= MOST_SHAPES) {
                break;
            }
        }
    }
}

void axes_complete(kernel_axes *axes) {
    axes->named_locals = axes->locals.count;
    bool added[4] = {false};
    for (size_t i = 0; axes->all_locals && i < axes->globals.count; i++) {
        const int dimensions = extent_of(axes->globals.items[i]).dimensions;
        if (!added[dimensions]) {
            add_all_shapes(&axes->locals, dimensions);
        }
        added[dimensions] = true;
    }
    axis *next = axes->table;
    for (size_t i = 0; i < axes->macro_names.count; i++) {
        *next++ = (axis){axes->macro_names.items[i], .values = &axes->macro_values[i]};
    }
    *next++ = (axis){"global", .values = &axes->globals};
    *next = (axis){"local", .values = &axes->locals};
}

kernel_case case_of(const kernel_axes *axes, const point *p) {
    const size_t macros = axes->macro_names.count;
    kernel_case found = {extent_of(axes->globals.items[p->own[macros]]),
                         extent_of(axes->locals.items[p->own[macros + 1]])};
    for (size_t i = 0; i < macros; i++) {
        found.values[i] = axes->macro_values[i].items[p->own[i]];
    }
    return found;
}

bool case_is_wanted(const kernel_axes *axes, const point *p, const device_info *device) {
    if (p->own[axes->macro_names.count + 1] < (int64_t)axes->named_locals) {
        return true;
    }
    const kernel_case c = case_of(axes, p);
    bool fits = c.local.dimensions == c.global.dimensions &&
                extent_total(&c.local) <= MAX(device->max_local, 1);
    for (int d = 0; fits && d < c.local.dimensions; d++) {
        fits = c.global.size[d] % c.local.size[d] == 0 &&
               c.local.size[d] <= MAX(device->max_local_per_dimension[d], 1);
    }
    return fits;
}
