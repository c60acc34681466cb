#include "sweep/benchmark.h"

#include <string.h>

axis_id benchmark_axis_count(const benchmark *b) {
    axis_id count = AXIS_OWN;
    while (b->axes && b->axes[count - AXIS_OWN].name) {
        count++;
    }
    return count;
}

const axis *benchmark_axis(const benchmark *b, axis_id id) {
    return id < AXIS_OWN ? &AXES[id] : &b->axes[id - AXIS_OWN];
}

bool variant_has_axis(const benchmark *b, int64_t variant_index, axis_id id) {
    return benchmark_axis(b, id)->values || (b->variants[variant_index].axes & HAS(id));
}

bool benchmark_has_axis(const benchmark *b, axis_id id) {
    bool found = false;
    for (int64_t v = 0; b->variants[v].name; v++) {
        found |= variant_has_axis(b, v, id);
    }
    return found;
}

int benchmark_variant(const benchmark *b, const char *name) {
    int found = -1;
    for (int i = 0; b->variants[i].name; i++) {
        if (found < 0 ? strcasecmp(b->variants[i].name, name) == 0
                      : strcmp(b->variants[i].name, name) == 0) {
            found = i;
        }
    }
    return found;
}

void request_add(sweep_request *request, const char *axis_name, const char *list) {
    string_list_add(&request->axes, axis_name);
    string_list_add(&request->lists, list);
}

bool request_find(const sweep_request *request, const char *axis_name, text *list) {
    bool found = false;
    for (size_t i = 0; i < request->axes.count; i++) {
        if (strcmp(request->axes.items[i], axis_name) == 0) {
            found = true;
            if (list) {
                text_join(list, ",", request->lists.items[i]);
            }
        }
    }
    return found;
}

void request_free(sweep_request *request) {
    string_list_free(&request->axes);
    string_list_free(&request->lists);
    string_list_free(&request->variants);
    text_free(&request->keepsake);
}
