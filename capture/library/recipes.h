// How each of the application's programs was made.
#pragma once

#include "library/handles.h"

typedef struct signature signature;

// Programs that are made alike share one, which lasts as long as the process.
typedef struct recipe {
    struct recipe *next;
    uint64_t hash;
    bool has_source;       // of every unit
    signature *signatures; // see declarations.h
    bool was_rebuilt;
    size_t bytes; // 0 unless contents are kept
    char parts[]; // as PART_RECIPE has them
} recipe;

// NULL for a program that was never seen to be built.
recipe *recipe_of(cl_program program);

// Steps through the parts. `at` starts as 0. Returns the next one's string, or NULL at the end.
const char *recipe_next(const recipe *r, size_t *at, part_kind *kind);

void recipes_install(cl_icd_dispatch *hooks);
