#include "compare/known.h"

#include "dataset/dataset.h"

void known_failures_load(known_failures *known, const char *path) {
    input in = {0};
    string_list_add(&in.files, path);
    dataset data = {0};
    dataset_load(&data, &in, &(pooling){.per_setup = true});
    for (size_t i = 0; i < data.count; i++) {
        const result *const row = &data.items[i].row;
        numbering_of(&known->facts, hash_string(0, row->device));
        if (status_is_failure(row->status) || data.items[i].ends_skipped) {
            const uint64_t point = result_point_hash(row) + !status_is_failure(row->status);
            numbering_of(&known->facts, point);
            numbering_of(&known->facts, hash_string(point, row->device));
        }
    }
    dataset_free(&data);
    input_free(&in);
}

void known_failures_free(known_failures *known) {
    numbering_free(&known->facts);
}

bool is_known_to_fail(const known_failures *known, const result *row, bool by_skipping) {
    const uint64_t point = result_point_hash(row) + by_skipping;
    const bool has_device = numbering_find(&known->facts, hash_string(0, row->device)) != ABSENT;
    return numbering_find(&known->facts, has_device ? hash_string(point, row->device) : point) !=
           ABSENT;
}
