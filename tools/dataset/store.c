#include "dataset/store.h"

#include <stdlib.h>
#include <string.h>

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

void numbering_free(numbering *n) {
    free(n->slots);
    *n = (numbering){0};
}

struct arena_block {
    struct arena_block *previous;
    int64_t words[];
};

void *arena_take(arena *a, size_t bytes) {
    enum { BLOCK_WORDS = 32 * 1024 };
    const size_t words = bytes / sizeof(int64_t) + 1;
    if (!a->block || a->used + words > a->size) {
        a->size = MAX(words, BLOCK_WORDS);
        a->used = 0;
        struct arena_block *const block = allocate(1, sizeof *block + a->size * sizeof(int64_t));
        block->previous = a->block;
        a->block = block;
    }
    a->used += words;
    return a->block->words + a->used - words;
}

const char *arena_copy(arena *a, const char *string) {
    const size_t bytes = strlen(string) + 1;
    return memcpy(arena_take(a, bytes), string, bytes);
}

void arena_free(arena *a) {
    while (a->block) {
        struct arena_block *const previous = a->block->previous;
        free(a->block);
        a->block = previous;
    }
}
