// A user's .cl file. It lasts as long as the process.
#pragma once

#include "base/text.h"

typedef struct {
    char *path;
    text code, headers; // as read
    uint64_t hash;      // of both
    text named;         // the code for the compiler, whose log then cites the user's file
    text folder;        // for -I, where the code includes anything
} source_file;

// Reads the file and those that it includes. On refusal, `problem` says why.
bool source_read(source_file *out, const char *path, text *problem);

// Adds to `keepsake` what source_recall needs in a worker, for which the file may have changed.
void source_keep(const source_file *self, text *keepsake);
// Returns what follows it in the keepsake.
const char *source_recall(source_file *out, const char *path, const char *keepsake);

// Adds the name of each kernel that is plain to see, with no preprocessor.
void source_find_kernels(const source_file *self, string_list *names);

bool source_mentions(const source_file *self, const char *word);

// The length of the C identifier or number at `at`.
size_t word_length(const char *at);
