// Values and structs as --arg spells them, turned into the bytes that a kernel sees.
#pragma once

#include "case/types.h"

// Each adds bytes to `out`. On refusal, `problem` says why.

// Any number of scalars between commas. Every three of a 3-vector get a fourth.
bool values_parse_list(text *out, element_type type, const char *list, text *problem);

// `count` elements, from a list of all their lanes or of one value for all.
bool values_parse_elements(text *out, element_type type, int64_t count, const char *list,
                           text *problem);

// Members such as "int:3,float4:1,2,3,4,char[8]:0", each aligned to its size unless `packed`.
bool values_parse_struct(text *out, const char *members, bool packed, text *problem);

// Far above what any device takes as arguments.
enum { MOST_VALUE_BYTES = 65536 };

// Pairs of hexadecimal digits, in the order of memory.
bool values_parse_bytes(text *out, const char *digits, text *problem);

// ---- Where the scalars of a buffer lie. What lies between them is never compared.

enum { MOST_FIELDS = 64 };

typedef struct {
    const scalar_type *type;
    int32_t offset, count; // of its first scalar in bytes, and of its scalars
} layout_field;

// A stretch that repeats: a scalar, a 3-vector with its idle lane, or a struct with its padding.
typedef struct {
    layout_field fields[MOST_FIELDS];
    size_t count;
    int64_t bytes;
    int64_t grain_bytes; // of the smallest scalar; each starts at a multiple of it
    bool is_struct;
} layout;

layout layout_of(element_type type);

// Reads members such as "int,float4,char[8]".
bool layout_parse(layout *out, const char *members, text *problem);

static inline bool layout_is_dense(const layout *self) {
    return self->count == 1 && self->fields[0].count * self->grain_bytes == self->bytes;
}

// The field of the scalar that starts at this multiple of the grain, or NULL if none does.
static inline const layout_field *layout_find(const layout *self, int64_t offset) {
    if (layout_is_dense(self)) {
        return self->fields;
    }
    for (const layout_field *f = self->fields; f < self->fields + self->count; f++) {
        const int64_t within = offset % self->bytes - f->offset;
        if (within >= 0 && within < f->count * f->type->bytes && within % f->type->bytes == 0) {
            return f;
        }
    }
    return NULL;
}
