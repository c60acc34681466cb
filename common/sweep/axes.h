// The axes of a sweep. One table entry takes an axis from its option to its CSV cell.
#pragma once

#include "record/result.h"
#include "sweep/list.h"

// From the outermost loop of a sweep to the innermost.
typedef enum {
    AXIS_SIZE,
    AXIS_MEMORY,
    AXIS_DATA,
    AXIS_VALUE,
    AXIS_LAYOUT,
    AXIS_MAX_UNROLL,
    AXIS_WIDTH,
    AXIS_UNROLL,
    AXIS_OFFSET,
    AXIS_PATTERN_BYTES,
    AXIS_BATCH,
    AXIS_GLOBAL,
    AXIS_LOCAL,
    AXIS_COUNT
} axis_id;

typedef uint64_t axis_set;
#define HAS(axis) (1U << (axis))
#define SHAPE_AXES                                                                                 \
    (HAS(AXIS_SIZE) | HAS(AXIS_GLOBAL) | HAS(AXIS_LOCAL) | HAS(AXIS_UNROLL) | HAS(AXIS_WIDTH) |    \
     HAS(AXIS_MAX_UNROLL))

// The values of the axes that take words, in the order of their entries' `words`.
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

// `pageable` and `pinned` name the host's side of a transfer, to a plain buffer. Any other kind
// names the buffer, and the host's side is then pageable.
bool memory_is_host_side(int64_t kind);
memory_kind host_side_of(int64_t kind);
memory_kind device_side_of(int64_t kind);

enum { DATA_CONSTANT, DATA_RANDOM };
enum { LAYOUT_BLOCKED, LAYOUT_INTERLEAVED };

// One combination of values. An axis that does not apply is ABSENT.
typedef struct {
    int64_t variant;  // position in the benchmark's variants
    int64_t own_case; // position among the cases of a benchmark that counts its own
    union {
        int64_t at[AXIS_COUNT];
        struct {
            int64_t size, memory, data, value, layout, max_unroll, width, unroll, offset,
                pattern_bytes, batch, global, local;
        };
    };
} point;

typedef struct {
    const char *name;   // of the option, and in `params`
    const char *column; // NULL for an axis that goes into `params`
    const char *help;
    const char *takes; // completes "--name takes ..."
    int64_t least, most;
    const char *words;
} axis;

extern const axis AXES[AXIS_COUNT];

point point_empty(void);

// What a value is called on a command line: "64M", "auto", "pinned".
typedef struct {
    char s[32];
} axis_word;
axis_word axis_spell(axis_id id, int64_t value);

// Storage for the strings that a record borrows from point_describe.
typedef struct {
    axis_word words[AXIS_COUNT];
} point_words;

// Puts each axis into its column of `row`, or else into `params`.
void point_describe(const point *p, result *row, point_words *storage, text *params);
