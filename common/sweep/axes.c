#include "sweep/axes.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

_Static_assert(offsetof(point, local) == offsetof(point, at[AXIS_LOCAL]), "one member per axis");

#define MOST (INT64_C(1) << 60)
#define COUNTS "whole numbers above 0, such as 4, 1..16 or 32..256+32"

const axis AXES[AXIS_COUNT] = {
    [AXIS_SIZE] = {"size", "bytes",
                   "Bytes in one buffer. `large` is well beyond the caches; 50% is half the "
                   "device's memory.",
                   "sizes in whole bytes above 0, such as 4096, 64M, 1.5G or 4K..1G", 1, MOST},
    [AXIS_MEMORY] = {"memory", "memory",
                     "device, pageable, pinned, use-host-ptr, alloc-host-ptr, copy-host-ptr, "
                     "svm-coarse or svm-fine.",
                     .words = "device pageable pinned use-host-ptr alloc-host-ptr copy-host-ptr "
                              "svm-coarse svm-fine"},
    [AXIS_DATA] = {"data", "data", "constant, or random, which hardware cannot compress.",
                   .words = "constant random"},
    [AXIS_VALUE] = {"value", NULL, "The 32-bit constant to write.",
                    "32-bit numbers, such as 7, -1 or 0xff00ff00", INT32_MIN, UINT32_MAX},
    [AXIS_LAYOUT] = {"layout", NULL,
                     "blocked: a work-item's elements are neighbours. interleaved: neighbouring "
                     "work-items take neighbouring elements.",
                     .words = "blocked interleaved"},
    [AXIS_MAX_UNROLL] = {"max-unroll", NULL,
                         "Past this many steps, the kernel loops over an unrolled body. Default: "
                         "1024 for memset, else 64.",
                         "whole numbers from 1 to 65536", 1, 65536},
    [AXIS_WIDTH] = {"width", "vector_width", "32-bit lanes in a vector: 1, 2, 4, 8 or 16.", COUNTS,
                    1, MOST},
    [AXIS_UNROLL] = {"unroll", "unroll", "Vectors per work-item.", COUNTS, 1, MOST},
    [AXIS_OFFSET] = {"offset", "offset_bytes", "Bytes past an aligned address at which to start.",
                     "byte counts from 0, such as 0,4,128", 0, MOST},
    [AXIS_PATTERN_BYTES] = {"pattern-bytes", "pattern_bytes",
                            "Length of the fill pattern: 1, 2, 4 ... 128.", COUNTS, 1, MOST},
    [AXIS_BATCH] = {"batch", NULL, "Launches between two waits.", "whole numbers from 1 to 100000",
                    1, 100000},
    [AXIS_GLOBAL] = {"global", "global_size", "Work-items in all.", COUNTS, 1, MOST},
    [AXIS_LOCAL] = {"local", "local_size",
                    "Work-items in a group. `auto` lets the driver choose; `all` is every power "
                    "of two up to the device's limit.",
                    "auto, all or " COUNTS, 0, MOST},
};

bool memory_is_host_side(int64_t kind) {
    return kind == MEMORY_PAGEABLE || kind == MEMORY_PINNED;
}

memory_kind host_side_of(int64_t kind) {
    return kind == MEMORY_PINNED ? MEMORY_PINNED : MEMORY_PAGEABLE;
}

memory_kind device_side_of(int64_t kind) {
    return kind == ABSENT || memory_is_host_side(kind) ? MEMORY_DEVICE : (memory_kind)kind;
}

point point_empty(void) {
    point p = {.variant = ABSENT, .own_case = ABSENT};
    for (size_t id = 0; id < AXIS_COUNT; id++) {
        p.at[id] = ABSENT;
    }
    return p;
}

axis_word axis_spell(axis_id id, int64_t value) {
    axis_word out;
    const char *word = AXES[id].words;
    if (word) {
        for (int64_t i = 0; i < value; i++) {
            word = strchr(word, ' ') + 1;
        }
        snprintf(out.s, sizeof out.s, "%.*s", (int)strcspn(word, " "), word);
    } else if (id == AXIS_LOCAL && value == 0) {
        snprintf(out.s, sizeof out.s, "auto");
    } else if (id == AXIS_SIZE) {
        text size = {0};
        number_add_exact(&size, value);
        snprintf(out.s, sizeof out.s, "%s", text_string(&size));
        text_free(&size);
    } else {
        snprintf(out.s, sizeof out.s, "%" PRId64, value);
    }
    return out;
}

void point_describe(const point *p, result *row, point_words *storage, text *params) {
    for (axis_id id = 0; id < AXIS_COUNT; id++) {
        if (p->at[id] == ABSENT) {
            continue;
        }
        storage->words[id] = axis_spell(id, p->at[id]);
        if (!AXES[id].column) {
            params_add(params, AXES[id].name, storage->words[id].s);
            continue;
        }
        void *const member = (char *)row + column_named(AXES[id].column)->offset;
        if (AXES[id].words) {
            *(const char **)member = storage->words[id].s;
        } else {
            *(int64_t *)member = p->at[id];
        }
    }
}
