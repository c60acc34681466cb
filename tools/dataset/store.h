// Two containers for millions of small things.
#pragma once

#include "base/base.h"

// Numbers 64-bit hashes from 0, in order of first sight. Starts as {0}.
typedef struct {
    struct numbering_slot *slots;
    size_t capacity, count;
} numbering;

// A new hash gets the number that `count` had before the call.
size_t numbering_of(numbering *n, uint64_t hash);
void numbering_free(numbering *n);

// Memory that is freed all at once. Starts as {0}.
typedef struct {
    struct arena_block *block;
    size_t used, size;
} arena;

// Zeroed, and aligned for pointers, doubles and 64-bit numbers.
void *arena_take(arena *a, size_t bytes) __attribute__((returns_nonnull));
const char *arena_copy(arena *a, const char *string);
void arena_free(arena *a);
