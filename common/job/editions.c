#include "job/editions.h"

#include <stdlib.h>

#include "record/outcome.h"

void editions_add(editions *self, judged_point ok) {
    self->items = reallocate(self->items, self->count + 1, sizeof *self->items);
    self->items[self->count++] = ok;
    if (ok.problem == self->settled_problem) {
        self->settled_edition = MIN(self->settled_edition, ok.edition);
    }
}

bool editions_take_outdated(editions *self, uint64_t problem, uint32_t edition, choice *out) {
    if (edition <= FIRST_EDITION ||
        (problem == self->settled_problem && edition <= self->settled_edition)) {
        return false;
    }
    for (size_t i = 0; i < self->count; i++) {
        if (self->items[i].problem == problem && self->items[i].edition < edition) {
            *out = self->items[i].chosen;
            self->items[i] = self->items[--self->count];
            return true;
        }
    }
    self->settled_problem = problem;
    self->settled_edition = edition;
    return false;
}

void editions_free(editions *self) {
    free(self->items);
}
