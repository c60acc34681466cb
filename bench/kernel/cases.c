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

static void add_extent(extent_list *list, extent e) {
    list->items = reallocate(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = e;
}

// Each side of the x may be a range.
static bool add_shapes(extent_list *list, char *item) {
    static const list_rules RULES = {.least = 1, .most = INT64_C(1) << 40};
    number_list sides[3] = {0};
    int dimensions = 0;
    int64_t count = 1;
    for (; item && dimensions < 3; dimensions++) {
        const bool valid = list_parse(&sides[dimensions], strsep(&item, "xX"), &RULES);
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

static bool add_extents(extent_list *list, const char *typed, bool local, text *problem) {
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
            list->all = true;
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
    return add_extents(&axes->globals, list, false, problem);
}

bool axes_add_locals(kernel_axes *axes, const char *list, text *problem) {
    return add_extents(&axes->locals, list, true, problem);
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
        string_list_add(values, axis_spell(AXIS_VALUE, list_at(&range, i)).s);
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
    macro *m = axes->macros;
    while (m < axes->macros + axes->macro_count && strcmp(m->name, name) != 0) {
        m++;
    }
    if (m == axes->macros + MOST_MACROS) {
        free(name);
        return false;
    }
    axes->macro_count += !m->name;
    free(m->name);
    m->name = name;
    string_list items = {0};
    string_list_split(&items, definition[length] ? definition + length + 1 : "1", LIST_SEPARATORS);
    bool valid = items.count > 0;
    for (size_t i = 0; valid && i < items.count; i++) {
        valid = add_values(&m->values, items.items[i]);
    }
    string_list_free(&items);
    return valid;
}

// Counts the shapes that `all` stands for, and puts the one at `wanted` into `found`.
static int64_t fitting_shapes(const extent *global, const device_info *device, int64_t wanted,
                              extent *found) {
    int64_t count = 0;
    extent e = {global->dimensions, {1, 1, 1}};
    for (int d = 0; d >= 0; count++) {
        if (count == wanted) {
            *found = e;
        }
        for (d = e.dimensions - 1; d >= 0; e.size[d--] = 1) {
            e.size[d] *= 2;
            if (global->size[d] % e.size[d] == 0 && extent_total(&e) <= device->max_local &&
                e.size[d] <= device->max_local_per_dimension[d]) {
                break;
            }
        }
    }
    return count;
}

// The same for all pairs of a global and a local shape.
static int64_t shape_pairs(const kernel_axes *axes, const device_info *device, int64_t wanted,
                           kernel_case *found) {
    const int64_t listed = (int64_t)axes->locals.count;
    int64_t count = 0;
    for (size_t g = 0; g < axes->globals.count; g++) {
        const extent *const global = &axes->globals.items[g];
        const int64_t within = wanted - count;
        count += listed;
        count +=
            axes->locals.all ? fitting_shapes(global, device, within - listed, &found->local) : 0;
        if (within >= 0 && wanted < count) {
            found->global = *global;
            found->local = within < listed ? axes->locals.items[within] : found->local;
        }
    }
    return count;
}

int64_t cases_count(const kernel_axes *axes, const device_info *device) {
    int64_t count = shape_pairs(axes, device, -1, &(kernel_case){0});
    for (size_t i = 0; i < axes->macro_count; i++) {
        count = saturating_product(count, (int64_t)axes->macros[i].values.count);
    }
    return count;
}

kernel_case case_at(const kernel_axes *axes, const device_info *device, int64_t index) {
    kernel_case found = {0};
    const int64_t pairs = MAX(1, shape_pairs(axes, device, -1, &found));
    shape_pairs(axes, device, index % pairs, &found);
    size_t rest = (size_t)(index / pairs);
    for (size_t i = axes->macro_count; i-- > 0; rest /= axes->macros[i].values.count) {
        found.values[i] = axes->macros[i].values.items[rest % axes->macros[i].values.count];
    }
    return found;
}
