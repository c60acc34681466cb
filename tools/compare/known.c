#include "compare/known.h"

#include <stdlib.h>

#include "dataset/dataset.h"
#include "dataset/point.h"

static int by_hash(const void *a, const void *b) {
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

void known_failures_load(known_failures *known, const char *path) {
    input in = {0};
    string_list_add(&in.files, path);
    dataset data = {0};
    dataset_load(&data, &in, &(pooling){.per_setup = true});
    known->facts = allocate(3 * data.count, sizeof *known->facts);
    for (size_t i = 0; i < data.count; i++) {
        const result *const row = &data.items[i].row;
        known->facts[known->count++] = hash_string(0, row->device);
        if (status_is_failure(row->status)) {
            known->facts[known->count++] = result_point_hash(row);
            known->facts[known->count++] = hash_string(result_point_hash(row), row->device);
        }
    }
    qsort(known->facts, known->count, sizeof *known->facts, by_hash);
    dataset_free(&data);
    input_free(&in);
}

void known_failures_free(known_failures *known) {
    free(known->facts);
}

static bool has(const known_failures *known, uint64_t fact) {
    return known->count > 0 && bsearch(&fact, known->facts, known->count, sizeof fact, by_hash);
}

bool is_known_to_fail(const known_failures *known, const result *row) {
    const uint64_t point = result_point_hash(row);
    return has(known,
               has(known, hash_string(0, row->device)) ? hash_string(point, row->device) : point);
}
