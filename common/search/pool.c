#include "search/pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Candidates are worked on side by side, in blocks that fit a processor's cache.
enum { BLOCK = 64 };

typedef struct pool_block {
    size_t members;                    // how many rows of `solved` hold
    float explained[BLOCK];            // the sum of their squares: variance that is gone
    float solved[MOST_MEMBERS][BLOCK]; // the factor's inverse times the correlations
    float places[];                    // BLOCK for each dimension
} pool_block;

uint64_t point_hash(int64_t point) {
    return hash_bytes(0, &point, sizeof point);
}

void point_place(const search_space *space, int64_t point, float *place) {
    int64_t *const positions = allocate(space->dimensions, sizeof *positions);
    space_locate(space, point, positions);
    for (size_t d = 0; d < space->dimensions; d++) {
        place[d] = (float)positions[d] / (float)MAX(space->sides[d] - 1, 1);
    }
    free(positions);
}

bool pool_has(const pool *p, int64_t point) {
    return numbering_find(&p->numbers, point_hash(point)) != ABSENT;
}

void pool_add(pool *p, int64_t point) {
    numbering_of(&p->numbers, point_hash(point));
    const size_t dimensions = p->space->dimensions;
    const size_t at = p->count++;
    p->items = room_for_one_more(p->items, at, sizeof *p->items);
    p->items[at] = (candidate){point};
    if (at % BLOCK == 0) {
        p->blocks = room_for_one_more(p->blocks, at / BLOCK, sizeof *p->blocks);
        p->blocks[at / BLOCK] =
            allocate(1, sizeof(pool_block) + dimensions * BLOCK * sizeof(float));
    }
    pool_block *const block = p->blocks[at / BLOCK];
    float *const place = allocate(dimensions, sizeof *place);
    point_place(p->space, point, place);
    for (size_t d = 0; d < dimensions; d++) {
        block->places[d * BLOCK + at % BLOCK] = place[d];
    }
    free(place);
    block->members = 0;
}

void pool_take(pool *p, int64_t point) {
    const int64_t at = numbering_find(&p->numbers, point_hash(point));
    if (at != ABSENT) {
        p->items[at].taken = true;
    }
}

void pool_free(pool *p) {
    for (size_t first = 0; first < p->count; first += BLOCK) {
        free(p->blocks[first / BLOCK]);
    }
    free(p->blocks);
    free(p->items);
    numbering_free(&p->numbers);
    *p = (pool){p->space};
}

static int order_by_promise(const void *first, const void *second) {
    const candidate *const a = first;
    const candidate *const b = second;
    return a->promise != b->promise ? ORDER(b->promise, a->promise) : ORDER(a->point, b->point);
}

void pool_trim(pool *p, size_t most) {
    for (size_t first = 0; first < p->count; first += BLOCK) {
        p->blocks[first / BLOCK]->members = 0;
    }
    if (p->count <= most) {
        return;
    }
    const size_t count = p->count;
    candidate *const items = p->items;
    p->items = NULL;
    pool_free(p);
    qsort(items, count, sizeof *items, order_by_promise);
    for (size_t i = 0; i < count && p->count < most; i++) {
        if (!items[i].taken) {
            pool_add(p, items[i].point);
        }
    }
    free(items);
}

// Sums the first `rows` rows of the block, each times its weight. Most of a search's time goes
// here.
static void add_rows(const pool_block *block, const double *weights, size_t rows,
                     float *restrict sums) {
    memset(sums, 0, BLOCK * sizeof *sums);
    for (size_t i = 0; i < rows; i++) {
        const float weight = (float)weights[i];
        for (size_t c = 0; c < BLOCK; c++) {
            sums[c] += weight * block->solved[i][c];
        }
    }
}

// Forward substitution, for the members that the block has not seen.
static void catch_up(pool_block *block, const model *m) {
    if (block->members == 0) {
        memset(block->explained, 0, sizeof block->explained);
    }
    for (; block->members < m->count; block->members++) {
        const size_t i = block->members;
        const double *const factor_row = m->factor + i * MOST_MEMBERS;
        const float scale = (float)(1 / factor_row[i]);
        float *const row = block->solved[i];
        float known[BLOCK];
        model_correlate(m, i, block->places, BLOCK, BLOCK, row);
        add_rows(block, factor_row, i, known);
        for (size_t c = 0; c < BLOCK; c++) {
            row[c] = (row[c] - known[c]) * scale;
            block->explained[c] += row[c] * row[c];
        }
    }
}

static float expected_improvement(float lead, float deviation) {
    const float z = lead / deviation;
    return lead * erfcf(-z * (float)M_SQRT1_2) / 2 +
           deviation * expf(-z * z / 2) / sqrtf(2 * (float)M_PI);
}

void pool_rate(pool *p, size_t from, const model *m, const evidence *e) {
    for (size_t first = from - from % BLOCK; first < p->count; first += BLOCK) {
        pool_block *const block = p->blocks[first / BLOCK];
        float predicted[BLOCK];
        catch_up(block, m);
        add_rows(block, e->surprises, m->count, predicted);
        for (size_t c = 0; c < MIN(BLOCK, p->count - first); c++) {
            const float open = sqrtf(MAX(1 - block->explained[c], 1e-6F));
            p->items[first + c].promise =
                expected_improvement(predicted[c] - (float)e->best, (float)e->deviation * open);
        }
    }
}

int64_t pool_favourite(const pool *p) {
    const candidate *best = NULL;
    for (size_t i = 0; i < p->count; i++) {
        if (!p->items[i].taken && (!best || p->items[i].promise > best->promise)) {
            best = &p->items[i];
        }
    }
    return best ? best->point : ABSENT;
}
