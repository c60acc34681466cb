#include "sweep/axes.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const axis AXES[AXIS_OWN] = {
#define AXIS(id, member, ...) {__VA_ARGS__},
#include "sweep/axes.def"
#undef AXIS
};

point point_empty(void) {
    point p = {.variant = ABSENT};
    for (axis_id id = 0; id < MOST_AXES; id++) {
        p.at[id] = ABSENT;
    }
    return p;
}

axis_word axis_spell(const axis *a, int64_t value) {
    axis_word out;
    const char *word = a->words;
    if (word) {
        for (int64_t i = 0; i < value; i++) {
            word = strchr(word, ' ') + 1;
        }
        snprintf(out.s, sizeof out.s, "%.*s", (int)strcspn(word, " "), word);
    } else if (a->counts == COUNTS_GROUP && value == 0) {
        snprintf(out.s, sizeof out.s, "auto");
    } else if (a->counts == COUNTS_BYTES) {
        text size = {0};
        number_add_exact(&size, value);
        snprintf(out.s, sizeof out.s, "%s", text_string(&size));
        text_free(&size);
    } else {
        snprintf(out.s, sizeof out.s, "%" PRId64, value);
    }
    return out;
}

axis_word memory_name(int64_t kind) {
    return axis_spell(&AXES[AXIS_MEMORY], kind);
}

int64_t axis_most_local(const device_info *device) {
    const int64_t side = device->max_local_per_dimension[0];
    return side > 0 ? MIN(device->max_local, side) : device->max_local;
}

list_rules axis_rules(const axis *a, const device_info *device, int64_t large_bytes) {
    return (list_rules){
        .least = a->least,
        .most = a->most,
        .words = a->words,
        .large = a->counts == COUNTS_BYTES ? large_bytes : 0,
        .whole = a->counts == COUNTS_BYTES ? MIN(device->memory_bytes, a->most / 16) : 0,
        .most_local = a->counts == COUNTS_GROUP ? MAX(axis_most_local(device), 1) : 0,
    };
}
