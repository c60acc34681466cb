// The answers that later points are held against. They are kept in a scratch file, which outlasts
// the workers that write it, and in which a record counts only once it is whole.
#pragma once

#include "opencl/scope.h"
#include "tune/snapshot.h"

typedef enum {
    ENTRY_REFERENCE, // the answer of --reference
    ENTRY_ANSWER,    // of a point that wrote all that any before it did
    ENTRY_FRAGMENT,  // of one that wrote what no other did, but not all that they did
    // These have no outputs.
    ENTRY_ATTEMPT, // a point that is to give the answer is about to run
    ENTRY_SAVED_RIGHT,
    ENTRY_SAVED_WRONG,
    ENTRY_KINDS
} entry_kind;

enum { MOST_DESCRIPTION_BYTES = 1800 };

typedef struct {
    uint64_t key; // of the problem and the device; never 0
    int64_t kind;
    int64_t edition;       // counts the answers and fragments
    int64_t offset, bytes; // of its outputs in the file
    char description[MOST_DESCRIPTION_BYTES];
} entry;

// What the file has on one problem. The owner calls standards_free.
typedef struct {
    int file;
    uint64_t key;
    entry *current; // the last answer, and the fragments after it
    size_t count;
    uint32_t edition;
    int64_t seen[ENTRY_KINDS];
    int64_t end;
} standards;

standards standards_read(int file, uint64_t key);
void standards_free(standards *self);

// Appends an entry with those of the `count` outputs that have data.
void standards_add(scope *s, standards *self, entry_kind kind, const char *description,
                   const snapshot *outputs, size_t count);

// Reads an entry's next output, which is of the same kind as `like`. `offset` starts as the
// entry's.
snapshot standards_load(scope *s, const standards *self, const snapshot *like, int64_t *offset);
