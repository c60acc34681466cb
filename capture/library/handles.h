// What the library has noted of the application's OpenCL objects, by their handles.
#pragma once

#include "library/driver.h"

typedef enum { NOTED_QUEUE, NOTED_PROGRAM, NOTED_KERNEL, NOTED_MEMORY, NOTED_SAMPLER } noted_kind;

// Makes a note of `bytes` zeros with one reference, in place of any under that handle. It lasts
// until the application has released the object. NULL for no handle, or when memory runs out.
void *handle_note(const void *handle, noted_kind kind, size_t bytes);
// NULL unless there is one of that kind. `handle` may be any number.
void *handle_find(const void *handle, noted_kind kind);
// Adds to the application's references.
void handle_count(const void *handle, int change);

// Defines the hooks retain_NAME and release_NAME, which keep that count.
#define COUNT_REFERENCES(name, type, Object)                                                       \
    static cl_int retain_##name(type object) {                                                     \
        handle_count(object, 1);                                                                   \
        return below(object)->clRetain##Object(object);                                            \
    }                                                                                              \
    static cl_int release_##name(type object) {                                                    \
        handle_count(object, -1);                                                                  \
        return below(object)->clRelease##Object(object);                                           \
    }
