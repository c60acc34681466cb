#include "tune/replica_data.h"

#include <inttypes.h>

#include "trace/phrases.h"

static void generate_filled(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    const filled *const data = self->context;
    const int64_t position = 4 * (int64_t)first;
    if (!filling_write(data->with, data->type, data->seed, position,
                       MIN(4 * (int64_t)count, data->bytes - position), out)) {
        trace_refuse(data->record, "a file that can no longer be read");
    }
}

static const char *spell_reals(const pattern *self, spelling *out) {
    const filled *const data = self->context;
    return spell_function(out, "reals",
                          "const cl_uint word = random_word(%#" PRIx32 ", i);\n"
                          "return %s; // from 0.5 to 1",
                          data->seed,
                          data->type->bytes == 2 ? "(word & 0x03ff03ff) | 0x38003800"
                          : data->type->bytes == 4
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
    const scalar_type *const type = data->type;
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
    const int64_t each = 8 / data->type->bytes;
    const phrase random_bits = phrase_of("    const cl_ulong bits = (cl_ulong)random_word(%#" PRIx32
                                         ", 2 * n) << 32 | random_word(%#" PRIx32 ", 2 * n + 1);\n",
                                         data->seed, data->seed);
    return spell_function(out, counts ? "counting" : "in_range",
                          "union { cl_%s values[%" PRId64 "]; cl_uint words[2]; } both;\n"
                          "for (size_t k = 0, n = i / 2 * %" PRId64 "; k < %" PRId64
                          "; k++, n++) {\n%s    both.values[k] = (cl_%s)(%s);\n}\n"
                          "return both.words[i %% 2];",
                          data->type->name, each, each, each, counts ? "" : random_bits.s,
                          data->type->name, counts ? "n" : in_range(data).s);
}

pattern filled_pattern(const filled *data) {
    const filling_kind kind = data->with->kind;
    const bool is_real = data->type->kind == KIND_REAL;
    if (kind == FILL_ANYTHING && !is_real) {
        return pattern_random(data->seed);
    }
    const bool needs_file = kind == FILL_FILE || (is_real && data->type->bytes == 2);
    return (pattern){generate_filled, .context = data,
                     .spell = kind == FILL_ANYTHING ? spell_reals
                              : kind == FILL_VALUES ? spell_values
                              : needs_file          ? NULL
                                                    : spell_scalars};
}
