// The kinds of memory that a buffer can be.
#pragma once

#include "base/base.h"

// In the order of MEMORY_WORDS.
typedef enum {
    MEMORY_DEVICE,
    MEMORY_PAGEABLE,
    MEMORY_PINNED,
    MEMORY_USE_HOST_PTR,
    MEMORY_ALLOC_HOST_PTR,
    MEMORY_COPY_HOST_PTR,
    MEMORY_SVM_COARSE,
    MEMORY_SVM_FINE,
} memory_kind;

#define MEMORY_WORDS                                                                               \
    "device pageable pinned use-host-ptr alloc-host-ptr copy-host-ptr svm-coarse svm-fine"

// `pageable` and `pinned` name the host's side of a transfer, to a plain buffer. Any other kind
// names the buffer, and the host's side is then pageable.
static inline bool memory_is_host_side(int64_t kind) {
    return kind == MEMORY_PAGEABLE || kind == MEMORY_PINNED;
}

static inline bool memory_is_svm(int64_t kind) {
    return kind == MEMORY_SVM_COARSE || kind == MEMORY_SVM_FINE;
}

static inline memory_kind host_side_of(int64_t kind) {
    return kind == MEMORY_PINNED ? MEMORY_PINNED : MEMORY_PAGEABLE;
}

static inline memory_kind device_side_of(int64_t kind) {
    return kind == ABSENT || memory_is_host_side(kind) ? MEMORY_DEVICE : (memory_kind)kind;
}
