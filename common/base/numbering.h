// A hash table that hands out numbers.
#pragma once

#include "base/base.h"

// Numbers 64-bit hashes from 0, in order of first sight. Starts as {0}.
typedef struct {
    struct numbering_slot *slots;
    size_t capacity, count;
} numbering;

// A new hash gets the number that `count` had before the call.
size_t numbering_of(numbering *n, uint64_t hash);
// The number of a hash that was seen, else ABSENT.
int64_t numbering_find(const numbering *n, uint64_t hash);
void numbering_free(numbering *n);
