// The scalar and vector types of OpenCL C, and their values as users type them.
#pragma once

#include <string.h>

#include "base/text.h"

typedef enum { KIND_SIGNED, KIND_UNSIGNED, KIND_REAL } number_kind;

typedef struct {
    const char *name;
    int64_t bytes;
    number_kind kind;
} scalar_type;

typedef struct {
    const scalar_type *scalar;
    int64_t lanes; // 1 for a scalar
} element_type;

// Reads "float", "float4" or "uint*". False for any other name.
bool element_type_parse(const char *name, element_type *out);
// Three lanes take the room of four.
int64_t element_scalars(element_type type);
int64_t element_bytes(element_type type);

// NULL when OpenCL has no such type.
const scalar_type *scalar_type_of(number_kind kind, int64_t bytes);

// A scalar travels as its bits, in the low end of a uint64_t.
static inline uint64_t scalar_load(const scalar_type *type, const void *from) {
    uint16_t two;
    uint32_t four;
    uint64_t eight;
    return type->bytes == 1   ? *(const uint8_t *)from
           : type->bytes == 2 ? *(uint16_t *)memcpy(&two, from, sizeof two)
           : type->bytes == 4 ? *(uint32_t *)memcpy(&four, from, sizeof four)
                              : *(uint64_t *)memcpy(&eight, from, sizeof eight);
}

void scalar_store(const scalar_type *type, uint64_t bits, void *to);

// The bits of an integer, extended by its sign if it has one.
uint64_t scalar_extended(const scalar_type *type, uint64_t bits);

// For real types only. Rounds to the nearest.
double scalar_to_real(const scalar_type *type, uint64_t bits);
uint64_t scalar_from_real(const scalar_type *type, double value);

// Reads all of `typed` as any value that the type has: -3, 4K, 0xff, 1.5f, 0x1p-3, inf, nan. In
// hexadecimal, a signed integer may also be given by its bits.
bool scalar_parse(const scalar_type *type, const char *typed, uint64_t *bits);

// Adds the value with all the digits that tell it from its neighbours.
void scalar_add(text *out, const scalar_type *type, uint64_t bits);
