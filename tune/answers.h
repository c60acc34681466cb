// The answers that later points are held against. They are kept in a scratch file, which outlasts
// the workers that write it, and in which a record counts only once it is whole.
#pragma once

#include "opencl/scope.h"
#include "tune/snapshot.h"

typedef enum {
    ENTRY_TRUSTED, // the answer of --reference or --against
    ENTRY_ANSWER,  // of a point that agreed with none before it
    // These have no outputs.
    ENTRY_ATTEMPT, // the trusted point is about to run
    ENTRY_SAVED_RIGHT,
    ENTRY_SAVED_WRONG,
    ENTRY_KINDS
} entry_kind;

// Each is as large as the outputs.
enum { MOST_ANSWERS = 4, MOST_DESCRIPTION_BYTES = 1800 };

typedef struct {
    uint64_t key; // of the case, the problem and the device; never 0
    int64_t kind;
    int64_t offset, bytes; // of its outputs in the file
    char description[MOST_DESCRIPTION_BYTES];
} entry;

// What the file has on one problem.
typedef struct {
    int file;
    uint64_t key;
    entry kept[MOST_ANSWERS]; // those with outputs, in order
    size_t count;
    int64_t seen[ENTRY_KINDS];
    int64_t end;
} answer_book;

answer_book book_read(int file, uint64_t key);

// Appends an entry with the `count` outputs, whose scales are known. Any may be NULL.
void book_add(scope *s, answer_book *self, entry_kind kind, const char *point_words,
              const snapshot *const *outputs, size_t count);

// Reads an entry's next output, which is of the same kind as `like`. `offset` starts as the
// entry's.
snapshot book_load(scope *s, const answer_book *self, const snapshot *like, int64_t *offset);
