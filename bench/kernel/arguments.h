// The arguments of a user's kernel, as --arg describes them.
#pragma once

#include "base/text.h"

typedef enum { KIND_SIGNED, KIND_UNSIGNED, KIND_REAL } number_kind;

typedef struct {
    const char *name;
    int64_t bytes;
    number_kind kind;
} scalar_type;

// The scalar type of "float", "float4" or "uint*", and its lanes. NULL for any other name.
const scalar_type *scalar_type_named(const char *name, int64_t *lanes);

// One element as a number. 64-bit integers lose their low bits, which is fine for a message.
double scalar_value(const scalar_type *type, const void *element);

typedef enum { ROLE_IN, ROLE_OUT, ROLE_INOUT, ROLE_SCRATCH, ROLE_LOCAL, ROLE_VALUE } argument_role;

typedef struct {
    const char *typed; // borrowed
    argument_role role;
    const scalar_type *type;
    int64_t element_bytes; // with all lanes
    int64_t bytes;         // 0 for one element a work-item
    unsigned char value[8];
    int input_file, expected_file; // open descriptors, or -1
} argument;

// Parses one --arg and opens its files. On refusal, `problem` says why.
bool argument_parse(argument *out, const char *typed, text *problem);

bool argument_is_buffer(const argument *a);
// Whether what the kernel leaves in it is compared.
bool argument_is_output(const argument *a);
// An output with no expected file.
bool argument_needs_reference(const argument *a);

// `work_items` are those of a group for local memory, else all of them.
int64_t argument_bytes(const argument *a, int64_t work_items);
