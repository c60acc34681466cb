// The application's kernels, with the arguments that it has set.
#pragma once

#include "library/recipes.h"

typedef enum { GIVEN_NOTHING, GIVEN_BYTES, GIVEN_SIZE_ALONE, GIVEN_SHARED_POINTER } giving;

typedef struct {
    giving how;
    size_t bytes;
    int64_t memory_bytes;        // if it is a memory object that was seen being made, else 0
    size_t value_at, room_bytes; // in the kernel's `values`
} given_argument;

// No kernel's arguments take more than this on any known device.
enum { MOST_VALUES_BYTES = 4352 };

typedef struct {
    char name[NAME_BYTES];
    recipe *made; // or NULL
    uint64_t key; // of those two
    bool follows_shared_pointers;
    size_t values_bytes; // above MOST_VALUES_BYTES when some did not fit
    char values[MOST_VALUES_BYTES];
    size_t count;
    given_argument arguments[];
} kernel_note;

void kernels_install(cl_icd_dispatch *hooks);
