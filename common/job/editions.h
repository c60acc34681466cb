// The ok rows that were held against a problem's reference, and against which edition of it. A
// later point may show that reference to be incomplete, and those rows must then be judged again.
#pragma once

#include "search/strategy.h"

typedef struct {
    choice chosen;
    uint64_t problem;
    uint32_t edition;
} judged_point;

// One device's. Starts as {0}.
typedef struct {
    judged_point *items;
    size_t count;
    uint64_t settled_problem; // none of its items is older than `settled_edition`
    uint32_t settled_edition;
} editions;

void editions_add(editions *self, judged_point ok);

// Takes out a point of the problem that was judged before `edition`. False when there is none.
bool editions_take_outdated(editions *self, uint64_t problem, uint32_t edition, choice *out);

void editions_free(editions *self);
