// Memory for millions of small things, such as the text of rows.
#pragma once

#include "base/numbering.h"
#include "record/result.h"

// Memory that is freed all at once. Starts as {0}.
typedef struct {
    struct arena_block *block;
    size_t used, size;
} arena;

// Zeroed, and aligned for pointers, doubles and 64-bit numbers.
void *arena_take(arena *a, size_t bytes) __attribute__((returns_nonnull));
const char *arena_copy(arena *a, const char *string);
// The row with copies of its strings, except those that `like` has too.
result arena_copy_row(arena *a, const result *row, const result *like);
void arena_free(arena *a);
