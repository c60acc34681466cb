#include "reproduce/faults.h"

#include <ctype.h>
#include <string.h>

#include "base/numbering.h"
#include "record/failure.h"

// Of the OpenCL errors, signals and libraries that the row's detail names, and perhaps of the
// calls.
static uint64_t hash_of_names(const result *row, bool with_calls) {
    string_list words = {0};
    string_list_split(&words, row->detail, " ,:()");
    uint64_t hash = 0;
    for (size_t i = 0; i < words.count; i++) {
        const char *const word = words.items[i];
        const bool is_call = strncmp(word, "cl", 2) == 0 && isupper((unsigned char)word[2]);
        if ((is_call && with_calls) || strncmp(word, "CL_", 3) == 0 ||
            strncmp(word, "SIG", 3) == 0 || strstr(word, ".so") || strstr(word, ".dll")) {
            hash = hash_string(hash, word);
        }
    }
    string_list_free(&words);
    return hash;
}

// Whether any poison is left may come and go with the size.
static failure_kind broad_kind_of(const result *row) {
    return failure_of(row) == FAILURE_UNWRITTEN ? FAILURE_MISMATCH : failure_of(row);
}

// A worker may die in another call than the one that did the harm. Rows of older schemas have no
// kind.
bool has_same_symptom(const result *sought, const result *found) {
    if (failure_of(sought) == FAILURE_DISPUTED) { // its command names the other point as right
        return broad_kind_of(found) == FAILURE_MISMATCH;
    }
    const bool with_calls = sought->status == STATUS_ERROR;
    return found->status == sought->status &&
           (failure_of(sought) == FAILURE_NONE || broad_kind_of(found) == broad_kind_of(sought)) &&
           hash_of_names(found, with_calls) == hash_of_names(sought, with_calls);
}

static uint64_t kind_of(const result *row) {
    const char *const words[] = {row->device,  row->driver,    STATUS_NAMES[row->status],
                                 row->failure, row->benchmark, row->variant,
                                 row->memory,  row->data};
    uint64_t hash = hash_of_names(row, true);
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
