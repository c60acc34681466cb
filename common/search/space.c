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

search_space space_list(size_t dimensions) {
    return (search_space){dimensions, allocate(dimensions, sizeof(int64_t))};
}

search_space space_grid(const int64_t *sides, size_t dimensions) {
    search_space space = space_list(dimensions);
    space.count = 1;
    for (size_t d = 0; d < dimensions; d++) {
        space.sides[d] = sides[d];
        space.count = saturating_product(space.count, sides[d]);
    }
    return space;
}

static uint64_t hash_positions(const search_space *space, const int64_t *positions) {
    return hash_bytes(0, positions, space->dimensions * sizeof *positions);
}

void space_add(search_space *space, const int64_t *positions) {
    const size_t count = (size_t)space->count;
    space->listed =
        room_for_one_more(space->listed, count, MAX(space->dimensions, 1) * sizeof *positions);
    for (size_t d = 0; d < space->dimensions; d++) {
        space->listed[count * space->dimensions + d] = positions[d];
        space->sides[d] = MAX(space->sides[d], positions[d] + 1);
    }
    const size_t known = space->by_positions.count;
    if (numbering_of(&space->by_positions, hash_positions(space, positions)) == known) {
        space->first_listed = room_for_one_more(space->first_listed, known, sizeof(int64_t));
        space->first_listed[known] = space->count;
    }
    space->count++;
}

void space_free(search_space *space) {
    free(space->sides);
    free(space->listed);
    free(space->first_listed);
    numbering_free(&space->by_positions);
}

void space_locate(const search_space *space, int64_t point, int64_t *positions) {
    if (space->listed) {
        memcpy(positions, space->listed + (size_t)point * space->dimensions,
               space->dimensions * sizeof *positions);
        return;
    }
    for (size_t d = space->dimensions; d-- > 0; point /= space->sides[d]) {
        positions[d] = point % space->sides[d];
    }
}

int64_t space_find(const search_space *space, const int64_t *positions) {
    if (space->listed) {
        const int64_t number =
            numbering_find(&space->by_positions, hash_positions(space, positions));
        return number == ABSENT ? ABSENT : space->first_listed[number];
    }
    int64_t point = 0;
    for (size_t d = 0; d < space->dimensions; d++) {
        point = point * space->sides[d] + positions[d];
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
