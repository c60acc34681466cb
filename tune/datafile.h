// The files that --arg names: raw bytes, or a NumPy array. Each is opened once in a process.
#pragma once

#include "tune/npy.h"

typedef struct {
    char *path;
    int descriptor;
    bool is_npy;
    npy_header header; // of a raw file, only data_offset and data_bytes
    uint64_t hash;     // see data_file_hash
} data_file;

// The file lasts as long as the process. On refusal, `problem` says why and the result is NULL.
data_file *data_file_open(const char *path, bool must_be_npy, text *problem);

// Reads whole scalars of the data, in this machine's byte order.
bool data_file_read(const data_file *file, int64_t position, int64_t bytes, void *memory);

// Of all its bytes, which are read at the first call.
uint64_t data_file_hash(data_file *file);
