// The candidates for a search's next point, with what the model predicts of each. The work of one
// prediction is kept for the next, so that a new member or candidate costs only its own share.
#pragma once

#include "search/model.h"
#include "search/space.h"

typedef struct {
    int64_t point;
    float promise; // see pool_rate
    bool taken;
} candidate;

// Starts as {.space = ...}. The owner calls pool_free.
typedef struct {
    const search_space *space;
    candidate *items;
    size_t count;
    numbering numbers; // of the items, by point_hash
    struct pool_block **blocks;
} pool;

uint64_t point_hash(int64_t point);

// Fills `place` for the model.
void point_place(const search_space *space, int64_t point, float *place);

bool pool_has(const pool *p, int64_t point);
// The point must not be there yet.
void pool_add(pool *p, int64_t point);

// Marks the point as taken, if it is there.
void pool_take(pool *p, int64_t point);

// Keeps the `most` candidates of highest promise that are not taken, and forgets the work done.
// Call it when the model has changed other than by model_add.
void pool_trim(pool *p, size_t most);

// Sets the promise of the candidates from number `from` on: the expected improvement on e->best.
void pool_rate(pool *p, size_t from, const model *m, const evidence *e);

// The candidate of highest promise that is not taken, the earliest among equals, or ABSENT.
int64_t pool_favourite(const pool *p);

void pool_free(pool *p);
