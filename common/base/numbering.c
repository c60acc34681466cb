#include "base/numbering.h"

#include <stdlib.h>

struct numbering_slot {
    uint64_t hash;
    size_t number_from_one; // 0: free
};

static struct numbering_slot *slot_for(const numbering *n, uint64_t hash) {
    size_t at = hash & (n->capacity - 1);
    while (n->slots[at].number_from_one > 0 && n->slots[at].hash != hash) {
        at = (at + 1) & (n->capacity - 1);
    }
    return &n->slots[at];
}

static void grow(numbering *n) {
    const numbering old = *n;
    n->capacity = MAX(2 * old.capacity, 64);
    n->slots = allocate(n->capacity, sizeof *n->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].number_from_one > 0) {
            *slot_for(n, old.slots[i].hash) = old.slots[i];
        }
    }
    free(old.slots);
}

size_t numbering_of(numbering *n, uint64_t hash) {
    if (2 * n->count >= n->capacity) {
        grow(n);
    }
    struct numbering_slot *const slot = slot_for(n, hash);
    if (slot->number_from_one == 0) {
        *slot = (struct numbering_slot){hash, ++n->count};
    }
    return slot->number_from_one - 1;
}

int64_t numbering_find(const numbering *n, uint64_t hash) {
    const size_t number_from_one = n->count > 0 ? slot_for(n, hash)->number_from_one : 0;
    return number_from_one > 0 ? (int64_t)number_from_one - 1 : ABSENT;
}

void numbering_free(numbering *n) {
    free(n->slots);
    *n = (numbering){0};
}
