// What a search chooses from: points that are numbered from 0, each with one position among the
// values of every dimension. Neighbouring positions should hold similar values.
#pragma once

#include "base/numbering.h"

// A random sequence that is the same on every machine. `state` starts as any seed.
uint64_t random_below(uint64_t *state, uint64_t limit);

typedef struct {
    size_t dimensions;
    int64_t *sides; // how many values each dimension has
    int64_t count;

    // Optional. Whether a point meets the restrictions. It is asked millions of times.
    bool (*allows)(void *context, int64_t point);
    void *context;

    // Of a list, and empty for a grid.
    int64_t *listed;
    numbering by_positions;
    int64_t *first_listed; // for each number of `by_positions`
} search_space;

// Every combination of the positions, with the last dimension changing fastest. There may be up
// to 2^62, and none is stored. Copies `sides`.
search_space space_grid(const int64_t *sides, size_t dimensions);

// Just the points that space_add adds, in that order.
search_space space_list(size_t dimensions);
void space_add(search_space *space, const int64_t *positions);

void space_free(search_space *space);

// Fills `positions` with one for each dimension.
void space_locate(const search_space *space, int64_t point, int64_t *positions);

// The point at these positions, allowed or not. ABSENT when a list has none there.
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
