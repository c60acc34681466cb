// The header of NumPy's .npy files, versions 1 to 3. The data that follows it is a plain array.
#pragma once

#include "case/types.h"

enum { NPY_MOST_DIMENSIONS = 64, NPY_MOST_HEADER_BYTES = 65536 + 12 };

typedef struct {
    element_type type; // a complex number has two lanes, and a bool is a uchar
    bool swapped;      // its bytes are in the other order than this machine's
    size_t dimensions;
    int64_t shape[NPY_MOST_DIMENSIONS];
    int64_t data_offset, data_bytes;
} npy_header;

// Whether a file that starts with these `length` bytes is meant to be a .npy file.
bool npy_has_magic(const void *start, size_t length);

// Reads the header from the first `length` bytes of a file of `file_bytes`: all of them, or
// NPY_MOST_HEADER_BYTES. On refusal, `problem` says why, to follow the file's name.
bool npy_parse(npy_header *out, const void *start, size_t length, int64_t file_bytes,
               text *problem);

// Adds the header for scalars of this machine's byte order, with the last dimension contiguous.
void npy_add_header(text *out, const scalar_type *type, const int64_t *shape, size_t dimensions);
