// A case as it was written: a list of settings, each from an option or from a key of a file. One
// table has both, so a command line and a file can say the same, and each can become the other.
#pragma once

#include "base/text.h"

enum { MOST_LAUNCHES = 256, MOST_CASE_OPTIONS = 32 };

typedef enum {
    // These four have several values, of which a point has one.
    FIELD_MACRO,
    FIELD_KERNEL,
    FIELD_GLOBAL,
    FIELD_LOCAL,
    FIELD_OFFSET,
    FIELD_ARG,
    FIELD_LAUNCH_ROUND_UP,
    FIELD_ROUND_UP,
    FIELD_SOURCE,
    FIELD_BINARY,
    FIELD_UNIT_OPTIONS,
    FIELD_BUILD_OPTIONS,
    FIELD_BUFFER,
    FIELD_REQUIRE,
    FIELD_AGAINST,
    FIELD_TOLERANCE,
    FIELD_ABS_TOLERANCE,
    FIELD_FLOPS,
    FIELD_OPS,
    FIELD_BYTES_MOVED,
    FIELD_SAVE_OUTPUTS,
} case_field;

typedef enum {
    TAKES_ONE,  // the last that is given counts
    TAKES_FLAG, // its value is "true" or "false"
    TAKES_LIST, // in a file also an array, whose items are joined by commas
    TAKES_EACH, // in a file an array, with a setting for each item
    TAKES_NAMES // NAME=VALUE, and in a file an object
} key_form;

typedef struct {
    const char *name;
    case_field field;
    key_form form;
    const char *value_name, *help; // of its option. With no help, it has none.
    char letter;
    bool of_reference;
    bool in_launch; // it is a key of a launch, and not of the case
} case_key;

// Ends with {0}. The first three are those of the macros, in the order of macro_kind, and
// those that are options come before all others.
extern const case_key CASE_KEYS[];

// NULL when there is none such.
const case_key *case_key_named(const char *name, bool in_launch);

typedef struct {
    const case_key *key;
    bool of_reference;
    size_t launch;    // from 0
    bool is_numbered; // it names its launch, and does not take the case to have just one
    bool is_option;
    char *value;
    char *place; // for messages: "--global", or "total.json: launches[1].global"
} setting;

// Starts as {0}. The owner calls description_free.
typedef struct {
    char *path; // of its file, or NULL
    setting *items;
    size_t count;
} description;

// Copies the strings. A value of `reference` may start with FILE:, and one of `global` or `local`
// with LAUNCH:.
void description_add(description *self, setting said);
void description_add_option(description *self, const case_key *key, const char *value);

// Adds the settings of `options`, in place of those that say the same thing. With `last_only`, an
// axis that `options` has several times keeps only its last list.
void description_overlay(description *self, const description *options, bool last_only);

void description_free(description *self);

typedef struct {
    case_field field;
    bool of_reference;
    size_t launch;
} setting_slot;

// The next such setting after `previous`, which is NULL at first. NULL at the end.
const setting *description_next(const description *self, setting_slot slot,
                                const setting *previous);
const setting *description_last(const description *self, setting_slot slot);

size_t description_count_launches(const description *self, bool of_reference);

// Adds it to `out`, for another process of this program to recall.
void description_keep(const description *self, text *out);
// Returns what follows it in `kept`.
const char *description_recall(description *self, const char *kept);
