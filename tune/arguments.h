// One argument of a user's kernel, as --arg describes it once its expressions have values.
#pragma once

#include "tune/filling.h"
#include "tune/shapes.h"

enum { MOST_ARGUMENTS = 64 };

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

// In the order of OpenCL's constants.
#define ADDRESSING_MODES "none clamp-to-edge clamp repeat mirrored-repeat"

// The owner calls argument_free.
typedef struct {
    char *typed;
    argument_role role;
    element_type type;   // a struct and a sampler have none
    int64_t bytes;       // 0 for one element a work-item
    bool has_idle_lanes; // it holds 3-vectors, whose fourth lanes are undefined
    extent image;        // has no dimensions unless it is one
    bool normalized;     // an image's integers, or a sampler's coordinates
    bool linear;         // of a sampler, like `addressing`
    int addressing;      // among ADDRESSING_MODES
    text value;
    filling input, expected;
} argument;

// Parses one --arg and opens its files. On refusal, `problem` says why.
bool argument_parse(argument *out, const char *typed, text *problem);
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
