#include "record/store.h"

#include <stdlib.h>
#include <string.h>

struct arena_block {
    struct arena_block *previous;
    int64_t words[];
};

void *arena_take(arena *a, size_t bytes) {
    enum { FIRST_WORDS = 128, MOST_WORDS = 32 * 1024 };
    const size_t words = bytes / sizeof(int64_t) + 1;
    if (!a->block || a->used + words > a->size) {
        a->size = MAX(words, a->block ? MIN(2 * a->size, MOST_WORDS) : FIRST_WORDS);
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

result arena_copy_row(arena *a, const result *row, const result *like) {
    result kept = *row;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (COLUMNS[i].kind == CELL_TEXT) {
            const char **const string = (const char **)((char *)&kept + COLUMNS[i].offset);
            const char *const before = result_cell(like, &COLUMNS[i]).string;
            *string = strcmp(*string, before) == 0 ? before : arena_copy(a, *string);
        }
    }
    return kept;
}

void arena_free(arena *a) {
    while (a->block) {
        struct arena_block *const previous = a->block->previous;
        free(a->block);
        a->block = previous;
    }
}
