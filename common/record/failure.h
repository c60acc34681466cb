// Why a row is not ok, as a value. Programs decide by this, and leave `detail` to people.
#pragma once

#include "record/result.h"

// The constant, the word in the `failure` column, and the status that it gives a row.
#define FAILURE_KINDS(X)                                                                           \
    X(NONE, "", OK)                                                                                \
    X(UNSUPPORTED, "unsupported", SKIPPED)                                                         \
    X(NO_MEMORY, "no-memory", SKIPPED)                                                             \
    X(GIVEN_UP, "given-up", SKIPPED)                                                               \
    X(MISMATCH, "mismatch", WRONG)                                                                 \
    X(UNWRITTEN, "unwritten", WRONG)                                                               \
    X(OUT_OF_BOUNDS, "out-of-bounds", WRONG)                                                       \
    X(UNSTABLE, "unstable", WRONG)                                                                 \
    X(UNSET, "unset", WRONG)                                                                       \
    X(INPUT_CHANGED, "input-changed", WRONG)                                                       \
    X(DISPUTED, "disputed", ERROR)                                                                 \
    X(UNTESTABLE, "untestable", ERROR)                                                             \
    X(BUILD, "build", ERROR)                                                                       \
    X(ARGUMENTS, "arguments", ERROR)                                                               \
    X(CALL, "call", ERROR)                                                                         \
    X(RESET, "reset", ERROR)                                                                       \
    X(REFERENCE, "reference", ERROR)                                                               \
    X(FILE, "file", ERROR)                                                                         \
    X(CRASH, "crash", CRASH)                                                                       \
    X(TIMEOUT, "timeout", TIMEOUT)

typedef enum {
#define FAILURE_CONSTANT(id, word, status) FAILURE_##id,
    FAILURE_KINDS(FAILURE_CONSTANT)
#undef FAILURE_CONSTANT
        FAILURE_COUNT
} failure_kind;

const char *failure_name(failure_kind kind);
row_status failure_status(failure_kind kind);

// FAILURE_NONE also for a row that names no kind, or one of a later version.
failure_kind failure_of(const result *row);
