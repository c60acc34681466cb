#include "plot/effects.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "dataset/point.h"

// Left out is the global size, which follows from the problem and the other parameters.
#define AXES "variant local unroll vector_width pattern_bytes offset_bytes"

// NAN when the parameter has one value.
static double share_of(selection points, const double *logs, char *name) {
    struct level {
        double sum, count;
    } *const levels = allocate(points.count, sizeof *levels);
    numbering values = {0};
    const double n = (double)points.count;
    double mean = 0;
    for (size_t i = 0; i < points.count; i++) {
        const uint64_t value = fields_hash(&points.items[i]->row, &(string_list){&name, 1});
        struct level *const level = &levels[numbering_of(&values, value)];
        level->sum += logs[i];
        level->count++;
        mean += logs[i] / n;
    }
    double total = 0;
    double between = 0;
    for (size_t i = 0; i < points.count; i++) {
        total += pow(logs[i] - mean, 2);
        between +=
            i < values.count ? levels[i].count * pow(levels[i].sum / levels[i].count - mean, 2) : 0;
    }
    const double k = (double)values.count;
    // With a value for each point, nothing tells its effect from chance.
    const double chance = n > k ? (total - between) / (n - k) : total / (k - 1);
    numbering_free(&values);
    free(levels);
    return k < 2 ? NAN : total > 0 ? fmax(0, (between - (k - 1) * chance) / (total + chance)) : 0;
}

static string_list parameters_of(const result *row) {
    string_list names = {0};
    string_list_split(&names, AXES, " ");
    string_list words = {0};
    string_list_split(&words, row->params, " ");
    for (size_t i = 0; i < words.count; i++) {
        words.items[i][strcspn(words.items[i], "=")] = '\0';
        if (strcmp(words.items[i], "local") != 0 && strcmp(words.items[i], "global") != 0) {
            string_list_add(&names, words.items[i]);
        }
    }
    string_list_free(&words);
    return names;
}

static int largest_first(const void *left, const void *right) {
    const effect *const a = left;
    const effect *const b = right;
    return a->share != b->share ? ORDER(b->share, a->share) : strcmp(a->name, b->name);
}

effects effects_of(selection points) {
    double *const logs = allocate(points.count, sizeof *logs);
    for (size_t i = 0; i < points.count; i++) {
        logs[i] = log(figure_of(&points.items[i]->row).value);
    }
    string_list names = parameters_of(&selection_best(points)->row);
    effects all = {allocate(names.count, sizeof *all.items)};
    for (size_t i = 0; i < names.count; i++) {
        const double share = share_of(points, logs, names.items[i]);
        if (!isnan(share)) {
            all.items[all.count++] = (effect){duplicate(names.items[i]), share};
        }
    }
    qsort(all.items, all.count, sizeof *all.items, largest_first);
    string_list_free(&names);
    free(logs);
    return all;
}

void effects_free(effects *all) {
    for (size_t i = 0; i < all->count; i++) {
        free(all->items[i].name);
    }
    free(all->items);
}
