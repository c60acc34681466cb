#include "worker/fits.h"

#include <stdlib.h>

static uint64_t key_of(size_t benchmark, int64_t index) {
    return hash_bytes(hash_bytes(0, &benchmark, sizeof benchmark), &index, sizeof index);
}

fitting fits_find(const fit_table *fits, size_t benchmark, int64_t index) {
    const int64_t at = numbering_find(&fits->points, key_of(benchmark, index));
    return at == ABSENT ? (fitting){0} : fits->items[at];
}

void fits_put(fit_table *fits, size_t benchmark, int64_t index, fitting fit) {
    const size_t known = fits->points.count;
    const size_t at = numbering_of(&fits->points, key_of(benchmark, index));
    if (at == known) {
        fits->items = room_for_one_more(fits->items, known, sizeof *fits->items);
    }
    fits->items[at] = fit;
}

void fits_free(fit_table *fits) {
    numbering_free(&fits->points);
    free(fits->items);
}
