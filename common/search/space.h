// What a search chooses from: points that are numbered from 0, each with one position among the
// values of every dimension. Neighbouring positions should hold similar values.
#pragma once

#include "base/numbering.h"
#include "search/table.h"

// A random sequence that is the same on every machine. `state` starts as any seed.
uint64_t random_below(uint64_t *state, uint64_t limit);

// Every combination of one item from each factor, with the last factor changing fastest. There may
// be up to 2^62, and none is stored. Starts as {.count = 1}.
typedef struct {
    int64_t count;
    struct factor *factors;
    size_t factor_count;
    size_t dimensions;
    int64_t *sides; // how many values each dimension has

    // Optional. Whether a point meets the restrictions. It is asked millions of times.
    bool (*allows)(void *context, int64_t point);
    void *context;
} search_space;

// Each adds a factor: `count` values in a row, or the rows of a table.
void space_add_range(search_space *space, int64_t count);
void space_add_table(search_space *space, const value_table *values);

void space_free(search_space *space);

// Fills `positions` with one for each dimension.
void space_locate(const search_space *space, int64_t point, int64_t *positions);

// The point at these positions, allowed or not. ABSENT when a table has none there.
int64_t space_find(const search_space *space, const int64_t *positions);

bool space_allows(const search_space *space, int64_t point);

// Goes through all points in a random order, and then through them again. Set `key` to any seed.
typedef struct {
    uint64_t key;
    uint64_t step;
} space_walk;

// The next point, allowed or not. The space must not be empty.
int64_t space_step(const search_space *space, space_walk *walk);

// A point that differs from `point` in a few dimensions, allowed or not. It may be ABSENT.
int64_t space_neighbour(const search_space *space, int64_t point, uint64_t *random);
