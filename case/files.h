// The files that cases name. Text is read once and kept; data stays on disk, as raw bytes or as a
// NumPy array.
#pragma once

#include "case/npy.h"

#define MOST_TEXT_FILE_BYTES (16 * MIB)

typedef struct {
    char *path;
    text contents; // with spaces for a byte-order mark
    uint64_t hash;
} text_file;

typedef struct {
    char *path;
    bool is_npy;
    npy_header header; // of a raw file, only data_offset and data_bytes
    uint64_t hash;     // see data_file_hash
} data_file;

// Starts as {0}, and owns the files that it hands out. The owner calls store_free.
typedef struct {
    text_file **texts;
    data_file **data;
    size_t text_count, data_count;
    bool is_recalled; // so it has all the text that it will ever have
} file_store;

// On refusal, `problem` says why and the result is NULL.
const text_file *store_text(file_store *store, const char *path, text *problem);
// A driver's binary becomes the text of a program: see base/program_marks.h.
const text_file *store_binary(file_store *store, const char *path, text *problem);
data_file *store_data(file_store *store, const char *path, bool must_be_npy, text *problem);

// Adds its text to `out`, for another process to recall, when the files may have changed.
void store_keep(const file_store *store, text *out);
// Returns what follows it in `kept`.
const char *store_recall(file_store *store, const char *kept);

void store_free(file_store *store);

// Reads whole scalars of the data, in this machine's byte order. Any thread may call it.
bool data_file_read(const data_file *file, int64_t position, int64_t bytes, void *memory);

// Of all its bytes, which are read at the first call. 0 if they cannot be.
uint64_t data_file_hash(data_file *file);
