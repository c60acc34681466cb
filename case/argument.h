// One argument of a user's kernel, as --arg describes it once its expressions have values.
#pragma once

#include "case/files.h"
#include "case/shapes.h"
#include "case/values.h"

#define MEMORY_ROLES "in out inout sum scratch"

typedef enum {
    ROLE_IN,
    ROLE_OUT,
    ROLE_INOUT,
    ROLE_SUM, // starts as zeros, and only its total is compared
    ROLE_SCRATCH,
    ROLE_LOCAL,
    ROLE_VALUE,
    ROLE_STRUCT,
    ROLE_SAMPLER,
} argument_role;

typedef enum {
    FILL_ANYTHING, // nothing was said: random as an input, and unknown as an output
    FILL_RANGE,    // random from `low` to `high`
    FILL_COUNTING,
    FILL_VALUES, // over and over
    FILL_FILE,
} filling_kind;

// What a buffer holds at the start, or should hold at the end.
typedef struct {
    filling_kind kind;
    uint64_t low, high;
    text values;
    data_file *file;
} filling;

// In the order of OpenCL's constants.
#define ADDRESSING_MODES "none clamp-to-edge clamp repeat mirrored-repeat"

// The owner calls argument_free.
typedef struct {
    char *title;         // in messages: as it was typed, or its name
    uint64_t typed_hash; // equal for those that were typed the same
    argument_role role;
    element_type type;     // uchar for a buffer of structs; none for a struct or a sampler
    layout layout;         // of memory
    int64_t element_bytes; // of memory
    int64_t bytes;         // 0 for one element a work-item
    extent image;          // has no dimensions unless it is one
    bool normalized;       // an image's integers, or a sampler's coordinates
    bool linear;           // of a sampler, like `addressing`
    int addressing;        // among ADDRESSING_MODES
    text value;
    filling input, expected;
} argument;

// Parses one --arg and looks at its files. On refusal, `problem` quotes it and says why.
bool argument_parse(argument *out, const char *typed, file_store *files, text *problem);
void argument_free(argument *a);

// Whether it takes device memory, as a buffer or as an image.
bool argument_is_memory(const argument *a);
bool argument_is_image(const argument *a);
// Whether what the kernel leaves in it is compared.
bool argument_is_output(const argument *a);
// Whether it is an output that goes back to its input before every run.
bool argument_is_restored(const argument *a);
// An output with nothing to expect.
bool argument_needs_reference(const argument *a);

// `work_items` are those of a group for local memory, else all of them.
int64_t argument_bytes(const argument *a, int64_t work_items);
