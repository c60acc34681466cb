#include "replay/parameters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "dataset/point.h"
#include "dataset/store.h"

// The others, such as the size, are the same for all rows of a problem or follow from these.
#define AXES "variant global local unroll vector_width pattern_bytes offset_bytes"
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

static string_list names_of(const result *const *rows, size_t count) {
    string_list names = {0};
    numbering seen = {0};
    for (size_t i = 0; i <= count; i++) {
        string_list words = {0};
        string_list_split(&words, i == 0 ? AXES : rows[i - 1]->params, " ");
        for (size_t w = 0; w < words.count; w++) {
            words.items[w][strcspn(words.items[w], "=")] = '\0';
            if (numbering_of(&seen, hash_string(0, words.items[w])) == names.count) {
                string_list_add(&names, words.items[w]);
            }
        }
        string_list_free(&words);
    }
    numbering_free(&seen);
    return names;
}

// Fills a setting for each side. Whatever is no shape has only the first.
static void read_sides(cell value, arena *strings, setting *sides) {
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
        sides[0] = (setting){INFINITY, arena_copy(strings, value.string), sides[0].row};
        return;
    }
    for (size_t side = 0; side < MOST_SIDES; side++) {
        sides[side].number = numbers[side];
    }
}

static int order_settings(const void *left, const void *right) {
    const setting *const a = left;
    const setting *const b = right;
    return a->number != b->number ? ORDER(a->number, b->number) : order_text(a->word, b->word);
}

// Sorts the settings, and adds their dimension unless all are equal.
static void add_dimension(dimension_list *all, setting *settings, size_t count) {
    qsort(settings, count, sizeof *settings, order_settings);
    if (order_settings(&settings[0], &settings[count - 1]) == 0) {
        return;
    }
    int64_t *const positions = allocate(count, sizeof *positions);
    for (size_t i = 1; i < count; i++) {
        positions[settings[i].row] =
            positions[settings[i - 1].row] + (order_settings(&settings[i - 1], &settings[i]) != 0);
    }
    all->positions = room_for_one_more(all->positions, all->count, sizeof *all->positions);
    all->positions[all->count++] = positions;
}

static void add_dimensions(dimension_list *all, const result *const *rows, size_t count,
                           const char *name) {
    setting *const settings = allocate(MOST_SIDES * count, sizeof *settings);
    arena strings = {0};
    text storage = {0};
    for (size_t i = 0; i < count; i++) {
        setting sides[MOST_SIDES] = {{0, "", i}, {0, "", i}, {0, "", i}};
        read_sides(result_field(rows[i], name, &storage), &strings, sides);
        for (size_t side = 0; side < MOST_SIDES; side++) {
            settings[side * count + i] = sides[side];
        }
    }
    for (size_t side = 0; side < MOST_SIDES; side++) {
        add_dimension(all, settings + side * count, count);
    }
    text_free(&storage);
    arena_free(&strings);
    free(settings);
}

search_space space_of_rows(const result *const *rows, size_t count) {
    dimension_list all = {0};
    string_list names = names_of(rows, count);
    for (size_t i = 0; i < names.count; i++) {
        add_dimensions(&all, rows, count, names.items[i]);
    }
    search_space space = space_list(all.count);
    int64_t *const positions = allocate(all.count, sizeof *positions);
    for (size_t i = 0; i < count; i++) {
        for (size_t d = 0; d < all.count; d++) {
            positions[d] = all.positions[d][i];
        }
        space_add(&space, positions);
    }
    for (size_t d = 0; d < all.count; d++) {
        free(all.positions[d]);
    }
    free(all.positions);
    free(positions);
    string_list_free(&names);
    return space;
}
