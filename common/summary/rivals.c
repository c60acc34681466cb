#include "summary/rivals.h"

#include <inttypes.h>
#include <string.h>

#include "record/fitting.h"

int order_figures(const result *a, const result *b) {
    const int partial = ORDER(result_has_note(a, "partial"), result_has_note(b, "partial"));
    if (partial != 0) {
        return partial;
    }
    const figure left = figure_of(a);
    const figure right = figure_of(b);
    const int order = left.unit != right.unit ? ORDER(left.unit, right.unit)
                                              : ORDER(1, figure_ratio(left, right));
    return order != 0 ? order : ORDER(a->median_ns, b->median_ns);
}

void problem_add(text *out, const result *row) {
    text value = {0};
    string_list names = {0};
    params_find(row->params, "problem", &value);
    string_list_split(&names, text_string(&value), ",");
    for (size_t i = 0; i < names.count; i++) {
        text_clear(&value);
        if (params_find(row->params, names.items[i], &value)) {
            text_printf(out, " %s=%s", names.items[i], text_string(&value));
        } else if (strcmp(names.items[i], "global") == 0) {
            text_printf(out, " global=%" PRId64, row->global_size);
        }
    }
    string_list_free(&names);
    text_free(&value);
}

static bool has_param(const result *row, const char *name) {
    text value = {0};
    const bool found = params_find(row->params, name, &value);
    text_free(&value);
    return found;
}

bool names_its_problem(const result *row) {
    return has_param(row, "problem");
}

bool is_reference(const result *row) {
    return has_param(row, "reference");
}

void params_join_shown(text *out, const char *separator, const result *row) {
    string_list words = {0};
    text own = {0};
    text_add_bytes(&own, row->params, params_own_length(row->params));
    string_list_split(&words, text_string(&own), " ");
    text_free(&own);
    for (size_t i = 0; i < words.count; i++) {
        if (strncmp(words.items[i], "problem=", strlen("problem=")) != 0 &&
            strncmp(words.items[i], "let=", strlen("let=")) != 0) {
            text_join(out, separator, words.items[i]);
            separator = " ";
        }
    }
    string_list_free(&words);
}

uint64_t problem_hash(const result *row) {
    text key = {0};
    uint64_t hash = 0;
    if (params_find(row->params, "source", &key)) {
        problem_add(&key, row);
        hash = hash_string(0, text_string(&key));
        if (!names_its_problem(row)) {
            hash = hash_bytes(hash_string(hash, row->variant), &row->global_size,
                              sizeof row->global_size);
        }
    }
    text_free(&key);
    return hash;
}

bool is_host_row(const result *row) {
    return strcmp(row->device_type, "host") == 0;
}

bool is_cache_sized(const result *row) {
    return result_has_note(row, "cache-sized");
}
