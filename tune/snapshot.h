// What one run left in one output, on the host, and how two of these differ.
#pragma once

#include "tune/types.h"

// Starts as {0}. The owner calls snapshot_free.
typedef struct {
    const scalar_type *type;
    int64_t count;       // of scalars
    bool has_idle_lanes; // every fourth scalar is the undefined lane of a 3-vector
    unsigned char *data;
    uint8_t *blanks; // a bit for each scalar that the kernel left alone; NULL for none
} snapshot;

// The caller fills `data`, which holds anything.
snapshot snapshot_make(const scalar_type *type, int64_t bytes, bool has_idle_lanes);
void snapshot_free(snapshot *self);

int64_t snapshot_bytes(const snapshot *self);
int64_t snapshot_blanks_bytes(const snapshot *self);

static inline uint64_t snapshot_at(const snapshot *self, int64_t index) {
    return scalar_load(self->type, self->data + index * self->type->bytes);
}

void snapshot_mark_blank(snapshot *self, int64_t index);
bool snapshot_is_written(const snapshot *self, int64_t index);
// The first written scalar from `index` on, going by a `step` of 1 or -1. ABSENT if there is none.
int64_t snapshot_find_written(const snapshot *self, int64_t index, int step);

bool snapshot_is_all_nan(const snapshot *self);

// Replaces the scalars by their sum, which is blank if it is 0. Integers wrap round.
void snapshot_add_up(snapshot *self);

typedef enum {
    BY_VALUES,  // blanks hold values like any other, and only the common length counts
    BY_CHANGES, // a blank matters if the other's value is not close to it
    BY_WRITES,  // every blank matters
} comparing;

// Each is the first such scalar, or ABSENT.
typedef struct {
    int64_t conflict;        // both wrote it, and their values are not close
    int64_t missing;         // only `expected` wrote it
    int64_t surplus;         // only `found` did
    double needed_tolerance; // for there to be no conflict
} difference;

difference snapshot_compare(const snapshot *expected, const snapshot *found, comparing how,
                            double tolerance);
