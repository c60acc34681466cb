#include "tune/filling.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "patterns/pattern.h"
#include "tune/values.h"

static bool is_range(const scalar_type *type, uint64_t low, uint64_t high) {
    if (type->kind == KIND_REAL) {
        const double width = scalar_to_real(type, high) - scalar_to_real(type, low);
        return isfinite(width) && width >= 0;
    }
    const uint64_t sign = type->kind == KIND_SIGNED ? UINT64_C(1) << 63 : 0;
    return (scalar_extended(type, low) ^ sign) <= (scalar_extended(type, high) ^ sign);
}

static bool parse_range(filling *out, const char *range, const scalar_type *type, text *problem) {
    char *const low = duplicate(range);
    char *const dots = strstr(low, "..");
    if (dots) {
        *dots = '\0';
    }
    const bool valid = dots && scalar_parse(type, low, &out->low) &&
                       scalar_parse(type, dots + 2, &out->high) &&
                       is_range(type, out->low, out->high);
    if (!valid) {
        text_printf(problem, "random= takes LOW..HIGH, two values of %s in order, not '%s'",
                    type->name, range);
    }
    free(low);
    return valid;
}

static bool open_file(filling *out, const char *path, const scalar_type *type, int64_t bytes,
                      text *problem) {
    out->file = data_file_open(path, false, problem);
    if (!out->file) {
        return false;
    }
    const npy_header *const header = &out->file->header;
    if (out->file->is_npy && header->type.scalar != type) {
        text_printf(problem, "%s holds %s, not %s", path, header->type.scalar->name, type->name);
    } else if (bytes == 0) {
        text_add(problem, "COUNT must be a number to go with a file");
    } else if (header->data_bytes != bytes) {
        text_printf(problem, "%s has %" PRId64 " bytes, and the buffer %" PRId64, path,
                    header->data_bytes, bytes);
    } else {
        return true;
    }
    return false;
}

bool filling_parse(filling *out, const char *typed, element_type type, int64_t bytes,
                   text *problem) {
    static const char RANGE[] = "random=";
    if (strcmp(typed, "random") == 0 || strcmp(typed, "@") == 0) {
        return true;
    }
    if (*typed == '@') {
        out->kind = FILL_FILE;
        return open_file(out, typed + 1, type.scalar, bytes, problem);
    }
    if (strncmp(typed, RANGE, strlen(RANGE)) == 0) {
        out->kind = FILL_RANGE;
        return parse_range(out, typed + strlen(RANGE), type.scalar, problem);
    }
    out->kind = strcmp(typed, "count") == 0 ? FILL_COUNTING : FILL_VALUES;
    if (out->kind == FILL_VALUES &&
        !values_parse_list(&out->values, type, strcmp(typed, "zeros") == 0 ? "0" : typed,
                           problem)) {
        text_add(problem, ". After COUNT can come zeros, count, random=LOW..HIGH, values or @FILE");
        return false;
    }
    if (bytes > 0 && (int64_t)out->values.length > bytes) {
        text_add(problem, "there are more values than the buffer holds");
        return false;
    }
    return true;
}

void filling_free(filling *self) {
    text_free(&self->values);
}

// Reals are in [0.5, 1): random bits would hold NaNs, and sums of mixed signs cancel.
VECTORISED static void fill_reals(uint32_t seed, int64_t bytes, uint32_t first, uint32_t count,
                                  uint32_t *out) {
    const uint32_t fraction = bytes == 2 ? 0x03ff03ffU : bytes == 4 ? 0x007fffffU : 0x000fffffU;
    const uint32_t exponent = bytes == 2 ? 0x38003800U : bytes == 4 ? 0x3f000000U : 0x3fe00000U;
    const uint32_t all_have_exponent = bytes <= 4; // else only the odd words
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t word = random_word(seed, first + i);
        out[i] = ((first + i) | all_have_exponent) & 1 ? (word & fraction) | exponent : word;
    }
}

static void generate_reals(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    fill_reals(self->seed, ((const scalar_type *)self->context)->bytes, (uint32_t)first,
               (uint32_t)count, out);
}

static uint64_t random_in_range(const filling *self, const scalar_type *type, uint32_t seed,
                                uint64_t index) {
    const uint64_t bits =
        (uint64_t)random_word(seed, 2 * index) << 32 | random_word(seed, 2 * index + 1);
    if (type->kind == KIND_REAL) {
        const double low = scalar_to_real(type, self->low);
        const double width = scalar_to_real(type, self->high) - low;
        return scalar_from_real(type, low + width * 0x1p-53 * (double)(bits >> 11));
    }
    const uint64_t count = scalar_extended(type, self->high) - scalar_extended(type, self->low) + 1;
    return self->low + (count > 0 ? bits % count : bits);
}

static uint64_t scalar_at(const filling *self, const scalar_type *type, uint32_t seed,
                          uint64_t index) {
    if (self->kind == FILL_RANGE) {
        return random_in_range(self, type, seed, index);
    }
    if (self->values.length == 0) { // FILL_COUNTING
        return type->kind == KIND_REAL ? scalar_from_real(type, (double)index) : index;
    }
    return scalar_load(type,
                       self->values.bytes + index * (uint64_t)type->bytes % self->values.length);
}

bool filling_write(const filling *self, const scalar_type *type, uint32_t seed, int64_t position,
                   int64_t bytes, void *memory) {
    if (self->kind == FILL_FILE) {
        return data_file_read(self->file, position, bytes, memory);
    }
    const size_t listed = self->values.length;
    if (self->kind == FILL_ANYTHING || (listed > 0 && 16 % listed == 0)) {
        const pattern data = listed > 0 ? pattern_repeating(self->values.bytes, listed)
                             : type->kind == KIND_REAL ? (pattern){generate_reals, seed, type}
                                                       : pattern_random(seed);
        pattern_write(&data, position, bytes, memory);
        return true;
    }
    for (int64_t at = 0; at < bytes; at += type->bytes) {
        const uint64_t index = (uint64_t)((position + at) / type->bytes);
        scalar_store(type, scalar_at(self, type, seed, index), (char *)memory + at);
    }
    return true;
}

uint64_t filling_extreme(const filling *self, const scalar_type *type, bool high) {
    if (type->kind == KIND_REAL) {
        return scalar_from_real(type, high ? INFINITY : -0x1p14);
    }
    if (self->kind == FILL_RANGE && self->low != self->high) {
        return high ? self->high : self->low; // they may be indices
    }
    const uint64_t least = type->kind == KIND_SIGNED ? UINT64_C(1) << (8 * type->bytes - 1) : 0;
    return high ? ~least : least;
}
