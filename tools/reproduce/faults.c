#include "reproduce/faults.h"

#include <string.h>

#include "base/numbering.h"
#include "reproduce/symptom.h"

static uint64_t kind_of(const result *row) {
    const char *const words[] = {row->device,  row->driver, row->benchmark,
                                 row->variant, row->memory, row->data};
    uint64_t hash = symptom_in_detail(row);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        hash = hash_string(hash, words[i]);
    }
    static const char *const NAMES[] = {"layout", "store", "split", "source"};
    text value = {0};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        params_find(row->params, NAMES[i], &value);
    }
    hash = hash_string(hash, text_string(&value));
    text_free(&value);
    return hash;
}

static bool is_smaller(const result *a, const result *b) {
    return a->bytes != b->bytes ? a->bytes < b->bytes : a->global_size < b->global_size;
}

fault *find_faults(const dataset *data, size_t *count) {
    fault *const all = allocate(data->count + 1, sizeof *all);
    numbering kinds = {0};
    for (const measurement *m = data->items; WITHIN(m, data->items, data->count); m++) {
        if (m->failure) {
            fault *const f = &all[numbering_of(&kinds, kind_of(m->failure))];
            const bool is_first = f->points++ == 0;
            f->smallest =
                is_first || is_smaller(m->failure, f->smallest->failure) ? m : f->smallest;
        }
    }
    *count = kinds.count;
    numbering_free(&kinds);
    return all;
}
