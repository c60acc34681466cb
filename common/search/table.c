#include "search/table.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SIDES = 3 };

// One row's value in one dimension. Numbers come first and in order, then words.
typedef struct {
    double number;
    const char *word;
    size_t row;
} setting;

typedef struct {
    int64_t **positions; // for each dimension, of each row
    size_t count;
} dimension_list;

// Fills a setting for each side. Whatever is no shape has only the first.
static void read_sides(cell value, string_list *words, setting *sides) {
    if (value.kind != CELL_TEXT) {
        sides[0].number = value.kind == CELL_RATE ? 0 : (double)value.count;
        return;
    }
    char *end = NULL;
    double numbers[MOST_SIDES] = {strtod(value.string, &end)};
    for (size_t side = 1; side < MOST_SIDES && *end == 'x'; side++) {
        numbers[side] = strtod(end + 1, &end);
    }
    if (end == value.string || *end || !isfinite(numbers[0] + numbers[1] + numbers[2])) {
        string_list_add(words, value.string);
        sides[0] = (setting){INFINITY, words->items[words->count - 1], sides[0].row};
        return;
    }
    for (size_t side = 0; side < MOST_SIDES; side++) {
        sides[side].number = numbers[side];
    }
}

static int order_settings(const void *left, const void *right) {
    const setting *const a = left;
    const setting *const b = right;
    return isinf(a->number) && isinf(b->number) ? compare_naturally(a->word, b->word)
                                                : ORDER(a->number, b->number);
}

// Sorts the settings, and adds their dimension unless all are equal.
static void add_dimension(dimension_list *all, setting *settings, size_t count) {
    size_t equal = 1;
    while (equal < count && order_settings(&settings[0], &settings[equal]) == 0) {
        equal++;
    }
    if (equal >= count) {
        return;
    }
    qsort(settings, count, sizeof *settings, order_settings);
    int64_t *const positions = allocate(count, sizeof *positions);
    for (size_t i = 1; i < count; i++) {
        positions[settings[i].row] =
            positions[settings[i - 1].row] + (order_settings(&settings[i - 1], &settings[i]) != 0);
    }
    all->positions = room_for_one_more(all->positions, all->count, sizeof *all->positions);
    all->positions[all->count++] = positions;
}

static void add_column(dimension_list *all, const value_table *values, size_t at) {
    const size_t count = values->rows;
    setting *const settings = allocate(MOST_SIDES * count, sizeof *settings);
    string_list words = {0};
    for (size_t i = 0; i < count; i++) {
        setting sides[MOST_SIDES] = {{0, "", i}, {0, "", i}, {0, "", i}};
        read_sides(values->value(values->context, i, at), &words, sides);
        for (size_t side = 0; side < MOST_SIDES; side++) {
            settings[side * count + i] = sides[side];
        }
    }
    for (size_t side = 0; side < MOST_SIDES; side++) {
        add_dimension(all, settings + side * count, count);
    }
    string_list_free(&words);
    free(settings);
}

int64_t *table_positions(const value_table *values, size_t *dimensions) {
    dimension_list all = {0};
    for (size_t at = 0; at < values->columns; at++) {
        add_column(&all, values, at);
    }
    int64_t *const positions = allocate(values->rows * all.count, sizeof *positions);
    for (size_t d = 0; d < all.count; d++) {
        for (size_t i = 0; i < values->rows; i++) {
            positions[i * all.count + d] = all.positions[d][i];
        }
        free(all.positions[d]);
    }
    free(all.positions);
    *dimensions = all.count;
    return positions;
}
