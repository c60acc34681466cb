#include "case/types.h"

#include <CL/cl_half.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"

static const scalar_type TYPES[] = {
    {"char", 1, KIND_SIGNED},     {"uchar", 1, KIND_UNSIGNED}, {"short", 2, KIND_SIGNED},
    {"ushort", 2, KIND_UNSIGNED}, {"int", 4, KIND_SIGNED},     {"uint", 4, KIND_UNSIGNED},
    {"long", 8, KIND_SIGNED},     {"ulong", 8, KIND_UNSIGNED}, {"half", 2, KIND_REAL},
    {"float", 4, KIND_REAL},      {"double", 8, KIND_REAL},
};

bool element_type_parse(const char *name, element_type *out) {
    const size_t letters = strspn(name, "abcdefghijklmnopqrstuvwxyz");
    const char *const end = name + letters + strspn(name + letters, "0123456789");
    const int64_t lanes = end == name + letters ? 1 : strtoll(name + letters, NULL, 10);
    *out = (element_type){NULL, lanes};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (strlen(TYPES[i].name) == letters && strncmp(TYPES[i].name, name, letters) == 0) {
            out->scalar = &TYPES[i];
        }
    }
    return out->scalar && !end[strspn(end, " *")] && lanes >= 1 &&
           (lanes <= 4 || lanes == 8 || lanes == 16);
}

int64_t element_scalars(element_type type) {
    return type.lanes == 3 ? 4 : type.lanes;
}

int64_t element_bytes(element_type type) {
    return element_scalars(type) * type.scalar->bytes;
}

const scalar_type *scalar_type_of(number_kind kind, int64_t bytes) {
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (TYPES[i].kind == kind && TYPES[i].bytes == bytes) {
            return &TYPES[i];
        }
    }
    return NULL;
}

typedef union {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} scalar;

void scalar_store(const scalar_type *type, uint64_t bits, void *to) {
    const scalar s = type->bytes == 1   ? (scalar){.u8 = (uint8_t)bits}
                     : type->bytes == 2 ? (scalar){.u16 = (uint16_t)bits}
                     : type->bytes == 4 ? (scalar){.u32 = (uint32_t)bits}
                                        : (scalar){.u64 = bits};
    memcpy(to, &s, (size_t)type->bytes);
}

static uint64_t all_bits(const scalar_type *type) {
    return UINT64_MAX >> (64 - 8 * type->bytes);
}

uint64_t scalar_extended(const scalar_type *type, uint64_t bits) {
    const bool negative = type->kind == KIND_SIGNED && (bits & all_bits(type)) > all_bits(type) / 2;
    return negative ? bits | ~all_bits(type) : bits & all_bits(type);
}

// The header's function shifts a set sign bit past the range of an int.
static float half_to_float(cl_half bits) {
    const float magnitude = cl_half_to_float(bits & 0x7fff);
    return bits & 0x8000 ? -magnitude : magnitude;
}

double scalar_to_real(const scalar_type *type, uint64_t bits) {
    return type->bytes == 2   ? half_to_float((cl_half)bits)
           : type->bytes == 4 ? (scalar){.u32 = (uint32_t)bits}.f32
                              : (scalar){.u64 = bits}.f64;
}

uint64_t scalar_from_real(const scalar_type *type, double value) {
    return type->bytes == 2   ? cl_half_from_double(value, CL_HALF_RTE)
           : type->bytes == 4 ? (scalar){.f32 = (float)value}.u32
                              : (scalar){.f64 = value}.u64;
}

static bool parse_real(const scalar_type *type, const char *typed, uint64_t *bits) {
    char *end = NULL;
    // Going through a double would round a float twice.
    *bits = scalar_from_real(type, type->bytes == 4 ? strtof(typed, &end) : strtod(typed, &end));
    return end != typed && (!*end || strcmp(end, "f") == 0);
}

static bool parse_integer(const scalar_type *type, const char *typed, uint64_t *bits) {
    const bool negative = *typed == '-';
    const char *const digits = typed + (negative || *typed == '+');
    const bool hexadecimal = digits[0] == '0' && tolower((unsigned char)digits[1]) == 'x';
    char *end = NULL;
    errno = 0;
    uint64_t size = strtoull(digits, &end, hexadecimal ? 16 : 10);
    int64_t with_unit = 0;
    if (!isdigit((unsigned char)*digits) || errno != 0 ||
        (*end && !number_parse(digits, &with_unit))) {
        return false;
    }
    size = *end ? (uint64_t)with_unit : size;
    *bits = (negative ? -size : size) & all_bits(type);
    if (type->kind == KIND_UNSIGNED) {
        return size <= (negative ? 0 : all_bits(type));
    }
    return size <= (hexadecimal && !negative ? all_bits(type) : all_bits(type) / 2 + negative);
}

bool scalar_parse(const scalar_type *type, const char *typed, uint64_t *bits) {
    return (type->kind == KIND_REAL ? parse_real : parse_integer)(type, typed, bits);
}

void scalar_add(text *out, const scalar_type *type, uint64_t bits) {
    if (type->kind == KIND_REAL) {
        text_printf(out, "%.*g", type->bytes < 8 ? 9 : 17, scalar_to_real(type, bits));
    } else if (type->kind == KIND_SIGNED) {
        text_printf(out, "%" PRId64, (int64_t)scalar_extended(type, bits));
    } else {
        text_printf(out, "%" PRIu64, scalar_extended(type, bits));
    }
}
