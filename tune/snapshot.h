// What one run left in one output, on the host, and how two of these differ.
#pragma once

#include "case/case.h"

// A scalar is known by its offset in bytes. Starts as {0}. The owner calls snapshot_free.
typedef struct {
    layout layout;
    int64_t bytes;
    unsigned char *data;
    uint8_t *blanks;      // a bit for each grain, set where the kernel left a scalar alone; or NULL
    bool blanks_are_data; // they hold the input, and not a poison
    // The median size of each field's finite values other than 0, once it has been needed.
    bool has_scales;
    double scales[MOST_FIELDS];
} snapshot;

// The caller fills `data`, which holds anything.
snapshot snapshot_make(const layout *of, int64_t bytes);
void snapshot_free(snapshot *self);

int64_t snapshot_blanks_bytes(const snapshot *self);

// Marks the scalars that are the same in `before`.
void snapshot_mark_unchanged(snapshot *self, const snapshot *before);
// Marks those that hold the first poison, where `again` has the second, and gives that the first.
// One poison could be a value that the kernel wrote, but not two.
void snapshot_mark_unwritten(snapshot *self, snapshot *again, const uint8_t poisons[2]);

bool snapshot_is_written(const snapshot *self, int64_t offset);
// The first written scalar from `offset` on, or ABSENT.
int64_t snapshot_find_written(const snapshot *self, int64_t offset);

bool snapshot_is_all_nan(const snapshot *self);

// Replaces the scalars by each field's sum, which is blank if it is 0. Integers wrap round.
void snapshot_add_up(snapshot *self);

void snapshot_find_scales(snapshot *self);
