#include "search/space.h"

#include <stdlib.h>
#include <string.h>

// The constants and the finaliser of SplitMix64.
#define GOLDEN UINT64_C(0x9e3779b97f4a7c15)
static const uint64_t MIXERS[] = {UINT64_C(0xbf58476d1ce4e5b9), UINT64_C(0x94d049bb133111eb)};

uint64_t random_below(uint64_t *state, uint64_t limit) {
    uint64_t word = *state += GOLDEN;
    word = (word ^ (word >> 30)) * MIXERS[0];
    word = (word ^ (word >> 27)) * MIXERS[1];
    return (word ^ (word >> 31)) % limit;
}

typedef struct factor {
    int64_t count;
    size_t first, dimensions; // its own among the space's
    // Of a table, and empty for a range.
    int64_t *positions;
    numbering by_positions;
    int64_t *rows; // for each number of `by_positions`
} factor;

static factor *add_factor(search_space *space, int64_t count, size_t dimensions) {
    space->factors = room_for_one_more(space->factors, space->factor_count, sizeof(factor));
    factor *const added = &space->factors[space->factor_count++];
    *added = (factor){count, space->dimensions, dimensions};
    space->count = saturating_product(space->count, count);
    space->dimensions += dimensions;
    space->sides = reallocate(space->sides, space->dimensions + 1, sizeof *space->sides);
    memset(space->sides + added->first, 0, dimensions * sizeof *space->sides);
    return added;
}

void space_add_range(search_space *space, int64_t count) {
    const size_t first = add_factor(space, count, count > 1)->first;
    space->sides[first] = count;
}

// By whole words, because a search looks up thousands of neighbours for each choice.
static uint64_t hash_positions(const factor *f, const int64_t *positions) {
    uint64_t hash = MIXERS[1];
    for (size_t d = 0; d < f->dimensions; d++) {
        hash = (hash ^ (uint64_t)positions[d]) * MIXERS[0];
        hash ^= hash >> 32;
    }
    return hash;
}

void space_add_table(search_space *space, const value_table *values) {
    size_t dimensions = 0;
    int64_t *const all = table_positions(values, &dimensions);
    factor *const f = add_factor(space, (int64_t)values->rows, dimensions);
    f->positions = all;
    f->rows = allocate(values->rows, sizeof *f->rows);
    for (size_t row = 0; row < values->rows; row++) {
        const int64_t *const positions = all + row * dimensions;
        f->rows[numbering_of(&f->by_positions, hash_positions(f, positions))] = (int64_t)row;
        for (size_t d = 0; d < dimensions; d++) {
            space->sides[f->first + d] = MAX(space->sides[f->first + d], positions[d] + 1);
        }
    }
}

void space_free(search_space *space) {
    for (size_t i = 0; i < space->factor_count; i++) {
        free(space->factors[i].positions);
        free(space->factors[i].rows);
        numbering_free(&space->factors[i].by_positions);
    }
    free(space->factors);
    free(space->sides);
}

void space_locate(const search_space *space, int64_t point, int64_t *positions) {
    for (size_t i = space->factor_count; i-- > 0;) {
        const factor *const f = &space->factors[i];
        const int64_t item = point % f->count;
        memcpy(positions + f->first,
               f->positions ? f->positions + (size_t)item * f->dimensions : &item,
               f->dimensions * sizeof *positions);
        point /= f->count;
    }
}

int64_t space_find(const search_space *space, const int64_t *positions) {
    int64_t point = 0;
    for (size_t i = 0; i < space->factor_count; i++) {
        const factor *const f = &space->factors[i];
        int64_t item = f->dimensions > 0 ? positions[f->first] : 0;
        if (f->positions) {
            item = numbering_find(&f->by_positions, hash_positions(f, positions + f->first));
            if (item == ABSENT) {
                return ABSENT;
            }
            item = f->rows[item];
        }
        point = point * f->count + item;
    }
    return point;
}

bool space_allows(const search_space *space, int64_t point) {
    return !space->allows || space->allows(space->context, point);
}

int64_t space_step(const search_space *space, space_walk *walk) {
    // Each operation below permutes the numbers of `bits` bits, so counting through those visits
    // every point once, with no table.
    const int bits = 64 - __builtin_clzll((uint64_t)space->count);
    const uint64_t mask = (UINT64_C(1) << bits) - 1;
    uint64_t word = 0;
    do {
        word = walk->step++;
        for (unsigned round = 0; round < 4; round++) {
            word = ((word + (walk->key >> (8 * round))) * MIXERS[round % 2]) & mask;
            word ^= word >> ((bits + 1) / 2);
        }
    } while (word >= (uint64_t)space->count);
    return (int64_t)word;
}

int64_t space_neighbour(const search_space *space, int64_t point, uint64_t *random) {
    if (space->dimensions == 0) {
        return ABSENT;
    }
    int64_t *const positions = allocate(space->dimensions, sizeof *positions);
    space_locate(space, point, positions);
    // Restrictions often tie dimensions together, so that one alone cannot move.
    do {
        const size_t d = random_below(random, space->dimensions);
        const int64_t side = space->sides[d];
        const int64_t next_door = positions[d] + (random_below(random, 2) ? 1 : -1);
        const bool steps = next_door >= 0 && next_door < side && random_below(random, 2);
        positions[d] = steps ? next_door : (int64_t)random_below(random, (uint64_t)side);
    } while (random_below(random, 2));
    const int64_t found = space_find(space, positions);
    free(positions);
    return found;
}
