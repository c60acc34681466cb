// The axes of a sweep. One entry, in axes.def or in a benchmark's own table, takes an axis from its
// option to its CSV cell.
#pragma once

#include "device/device.h"
#include "expression/list.h"

typedef enum {
#define AXIS(id, ...) AXIS_##id,
#include "sweep/axes.def"
#undef AXIS
    AXIS_OWN, // the first of a benchmark's own
    MOST_OWN_AXES = 100,
    MOST_AXES = AXIS_OWN + MOST_OWN_AXES
} axis_id;

typedef uint64_t axis_set;
#define HAS(axis) (UINT64_C(1) << (axis))
#define SHAPE_AXES                                                                                 \
    (HAS(AXIS_SIZE) | HAS(AXIS_GLOBAL) | HAS(AXIS_LOCAL) | HAS(AXIS_UNROLL) | HAS(AXIS_WIDTH) |    \
     HAS(AXIS_MAX_UNROLL))

// The values of the axes that take words, in the order of their entries' `words`.
enum { DATA_CONSTANT, DATA_RANDOM };
enum { LAYOUT_BLOCKED, LAYOUT_INTERLEAVED };
enum { STORE_PLAIN, STORE_NON_TEMPORAL };

// One combination of values. An axis that does not apply is ABSENT.
typedef struct {
    int64_t variant; // position in the benchmark's variants
    union {
        int64_t at[MOST_AXES];
        struct {
#define AXIS(id, member, ...) int64_t member;
#include "sweep/axes.def"
#undef AXIS
            int64_t own[MOST_OWN_AXES];
        };
    };
    axis_set defaults; // of the shared axes, those whose value the user left to us
} point;

// A LIST for each axis, or NULL.
typedef union {
    struct {
#define AXIS(id, member, ...) const char *member;
#include "sweep/axes.def"
#undef AXIS
        const char *own[MOST_OWN_AXES];
    };
    const char *at[MOST_AXES];
} axis_lists;

#define AXIS_MOST (INT64_C(1) << 60)
#define AXIS_COUNTS "whole numbers above 0, such as 4, 1..16 or 32..256+32"

typedef struct {
    const char *name;   // of the option, and in `params`
    const char *column; // NULL for an axis that goes into `params`
    const char *help;
    const char *takes; // completes "--name takes ..."
    int64_t least, most;
    const char *words; // in place of numbers
    // Bytes may be `large` or a percentage, and a group `auto` or `all`.
    enum { COUNTS_PLAIN, COUNTS_BYTES, COUNTS_GROUP } counts;
    // It says what is computed, and not how. Each combination of such axes is one problem.
    bool states_problem;
    // For an axis that a benchmark makes from its own options, such as a macro. Every variant goes
    // through all of the values, a point holds their position, and the plan spells them.
    const string_list *values;
} axis;

extern const axis AXES[AXIS_OWN];

point point_empty(void);

// What a value is called on a command line: "64M", "auto", "pinned".
typedef struct {
    char s[32];
} axis_word;
axis_word axis_spell(const axis *a, int64_t value);
axis_word memory_name(int64_t kind);

// The most that the axis `local` can be: a group of one dimension.
int64_t axis_most_local(const device_info *device);

// What an axis's LIST may hold on `device`, where `large` is `large_bytes`.
list_rules axis_rules(const axis *a, const device_info *device, int64_t large_bytes);
