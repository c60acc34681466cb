#include "tune/data.h"

#include <inttypes.h>
#include <math.h>

#include "trace/phrases.h"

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

// Scalar `index` of a buffer, where that is made one by one.
static uint64_t scalar_at(const filled *data, const scalar_type *type, uint64_t index) {
    const filling *const with = data->with;
    if (with->kind == FILL_COUNTING) {
        return type->kind == KIND_REAL ? scalar_from_real(type, (double)index) : index;
    }
    if (with->kind == FILL_RANGE) {
        return random_in_range(with, type, data->seed, index);
    }
    // A struct's member, as random as a buffer of its type.
    const bool is_real = type->kind == KIND_REAL;
    const filling usual = {.low = is_real ? scalar_from_real(type, 0.5) : 0,
                           .high = is_real ? scalar_from_real(type, 1) - 1 : UINT64_MAX};
    return random_in_range(&usual, is_real ? type : scalar_type_of(KIND_UNSIGNED, 8), data->seed,
                           index);
}

static void write_scalars(const filled *data, int64_t position, int64_t bytes, char *memory) {
    const layout *const of = &data->of->layout;
    memset(memory, 0, (size_t)bytes);
    for (int64_t at = 0; at < bytes; at += of->grain_bytes) {
        const layout_field *const field =
            of->is_struct ? layout_find(of, position + at) : of->fields;
        // Structs count by themselves, and all else by its scalars.
        const bool by_structs = of->is_struct && data->with->kind == FILL_COUNTING;
        const int64_t index = (position + at) / (by_structs ? of->bytes : of->grain_bytes);
        if (field) {
            scalar_store(field->type, scalar_at(data, field->type, (uint64_t)index), memory + at);
        }
    }
}

bool filled_write(const filled *data, int64_t position, int64_t bytes, void *memory) {
    const filling *const with = data->with;
    const scalar_type *const type = data->of->type.scalar;
    const size_t listed = with->values.length;
    if (with->kind == FILL_FILE) {
        return data_file_read(with->file, position, bytes, memory);
    }
    if (listed > 0 && 16 % listed != 0) {
        for (int64_t at = 0; at < bytes; at++) {
            ((char *)memory)[at] = with->values.bytes[(size_t)(position + at) % listed];
        }
    } else if (listed > 0 || (with->kind == FILL_ANYTHING && !data->of->layout.is_struct)) {
        const pattern made =
            listed > 0 ? pattern_repeating(with->values.bytes, listed)
            : type->kind == KIND_REAL
                ? (pattern){.generate = generate_reals, .seed = data->seed, .context = type}
                : pattern_random(data->seed);
        pattern_write(&made, position, bytes, memory);
    } else {
        write_scalars(data, position, bytes, memory);
    }
    return true;
}

uint64_t input_extreme(const argument *a, bool high) {
    const filling *const self = &a->input;
    const scalar_type *const type = a->type.scalar;
    if (type->kind == KIND_REAL) {
        return scalar_from_real(type, high ? INFINITY : -0x1p14);
    }
    if (self->kind == FILL_RANGE && self->low != self->high) {
        return high ? self->high : self->low; // they may be indices
    }
    const uint64_t least = type->kind == KIND_SIGNED ? UINT64_C(1) << (8 * type->bytes - 1) : 0;
    return high ? ~least : least;
}

// ---- As C

static void generate_filled(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    const filled *const data = self->context;
    const int64_t position = 4 * (int64_t)first;
    if (!filled_write(data, position, MIN(4 * (int64_t)count, data->bytes - position), out)) {
        trace_refuse(data->record, "a file that can no longer be read");
    }
}

static const char *spell_reals(const pattern *self, spelling *out) {
    const filled *const data = self->context;
    return spell_function(out, "reals",
                          "const cl_uint word = random_word(%#" PRIx32 ", i);\n"
                          "return %s; // from 0.5 to 1",
                          data->seed,
                          data->of->type.scalar->bytes == 2 ? "(word & 0x03ff03ff) | 0x38003800"
                          : data->of->type.scalar->bytes == 4
                              ? "(word & 0x007fffff) | 0x3f000000"
                              : "i % 2 ? (word & 0x000fffff) | 0x3fe00000 : word");
}

static const char *spell_values(const pattern *self, spelling *out) {
    const text *const values = &((const filled *)self->context)->with->values;
    text words = {0};
    do {
        text_add_bytes(&words, values->bytes, values->length);
    } while (words.length % 4 != 0);
    const char *const name = spell_cycle(out, "listed", words.bytes, words.length / 4, "");
    text_free(&words);
    return name;
}

// Scalar `n` from 64 random bits, as random_in_range has it.
static phrase in_range(const filled *data) {
    const scalar_type *const type = data->of->type.scalar;
    const filling *const with = data->with;
    if (type->kind == KIND_REAL) {
        const double low = scalar_to_real(type, with->low);
        return phrase_of("%.17g + %.17g * 0x1p-53 * (double)(bits >> 11)", low,
                         scalar_to_real(type, with->high) - low);
    }
    const uint64_t count = scalar_extended(type, with->high) - scalar_extended(type, with->low) + 1;
    return count > 0 ? phrase_of("%#" PRIx64 " + bits %% %" PRIu64 "U", with->low, count)
                     : phrase_of("%#" PRIx64 " + bits", with->low);
}

static const char *spell_scalars(const pattern *self, spelling *out) {
    const filled *const data = self->context;
    const bool counts = data->with->kind == FILL_COUNTING;
    const int64_t each = 8 / data->of->type.scalar->bytes;
    const phrase random_bits = phrase_of("    const cl_ulong bits = (cl_ulong)random_word(%#" PRIx32
                                         ", 2 * n) << 32 | random_word(%#" PRIx32 ", 2 * n + 1);\n",
                                         data->seed, data->seed);
    return spell_function(out, counts ? "counting" : "in_range",
                          "union { cl_%s values[%" PRId64 "]; cl_uint words[2]; } both;\n"
                          "for (size_t k = 0, n = i / 2 * %" PRId64 "; k < %" PRId64
                          "; k++, n++) {\n%s    both.values[k] = (cl_%s)(%s);\n}\n"
                          "return both.words[i %% 2];",
                          data->of->type.scalar->name, each, each, each,
                          counts ? "" : random_bits.s, data->of->type.scalar->name,
                          counts ? "n" : in_range(data).s);
}

pattern filled_pattern(const filled *data) {
    const filling_kind kind = data->with->kind;
    const bool is_real = data->of->type.scalar->kind == KIND_REAL;
    if (data->of->layout.is_struct && kind != FILL_VALUES) {
        return (pattern){.generate = generate_filled, .context = data};
    }
    if (kind == FILL_ANYTHING && !is_real) {
        return pattern_random(data->seed);
    }
    const bool needs_file = kind == FILL_FILE || (is_real && data->of->type.scalar->bytes == 2);
    return (pattern){.generate = generate_filled,
                     .context = data,
                     .spell = kind == FILL_ANYTHING ? spell_reals
                              : kind == FILL_VALUES ? spell_values
                              : needs_file          ? NULL
                                                    : spell_scalars};
}
