#include "case/argument.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"

#define MOST_ELEMENTS (INT64_C(1) << 48)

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
                      file_store *files, text *problem) {
    out->file = store_data(files, path, false, problem);
    if (!out->file) {
        return false;
    }
    const npy_header *const header = &out->file->header;
    if (out->file->is_npy && type && header->type.scalar != type) {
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

// One value for all, or one for each scalar of a struct.
static bool parse_struct_values(text *out, const layout *of, const char *list, text *problem) {
    string_list items = {0};
    string_list_split(&items, list, LIST_SEPARATORS);
    char *const bytes = memset(text_extend(out, (size_t)of->bytes), 0, (size_t)of->bytes);
    size_t scalars = 0;
    bool valid = items.count > 0;
    for (int64_t at = 0; valid && at < of->bytes; at += of->grain_bytes) {
        const layout_field *const field = layout_find(of, at);
        uint64_t bits = 0;
        if (field) {
            valid = scalar_parse(field->type, items.items[scalars++ % items.count], &bits);
            scalar_store(field->type, bits, bytes + at);
        }
    }
    valid &= items.count == 1 || items.count == scalars;
    text_add(problem, valid ? "" : "structs take one value for all their scalars, or one for each");
    string_list_free(&items);
    return valid;
}

// Reads zeros, count, random, random=LOW..HIGH, values between commas, or @FILE, as the contents of
// `a`, or as their total.
static bool parse_filling(filling *out, const char *typed, const argument *a, bool is_total,
                          file_store *files, text *problem) {
    static const char RANGE[] = "random=";
    const bool of_structs = a->layout.is_struct;
    const element_type type = {.scalar = a->type.scalar, .lanes = is_total ? 1 : a->type.lanes};
    const int64_t bytes = !is_total ? a->bytes : of_structs ? a->layout.bytes : type.scalar->bytes;
    if (strcmp(typed, "random") == 0 || strcmp(typed, "@") == 0) {
        return true;
    }
    if (*typed == '@') {
        out->kind = FILL_FILE;
        return open_file(out, typed + 1, of_structs ? NULL : type.scalar, bytes, files, problem);
    }
    if (!of_structs && strncmp(typed, RANGE, strlen(RANGE)) == 0) {
        out->kind = FILL_RANGE;
        return parse_range(out, typed + strlen(RANGE), type.scalar, problem);
    }
    out->kind = strcmp(typed, "count") == 0 ? FILL_COUNTING : FILL_VALUES;
    const char *const list = strcmp(typed, "zeros") == 0 ? "0" : typed;
    if (out->kind == FILL_VALUES &&
        !(of_structs ? parse_struct_values(&out->values, &a->layout, list, problem)
                     : values_parse_list(&out->values, type, list, problem))) {
        text_printf(problem, ". After COUNT can come zeros, count, %svalues or @FILE",
                    of_structs ? "" : "random=LOW..HIGH, ");
        return false;
    }
    if (bytes > 0 && (int64_t)out->values.length > bytes) {
        text_add(problem, "there are more values than the buffer holds");
        return false;
    }
    return true;
}

static bool parse_sampler(argument *out, char *words, text *problem) {
    out->role = ROLE_SAMPLER;
    for (const char *word = NULL; (word = cut_field(&words, ","));) {
        const int addressing = choice_index(ADDRESSING_MODES, word);
        const int other = choice_index("nearest linear normalized", word);
        if (addressing < 0 && other < 0) {
            text_printf(problem,
                        "a sampler takes one of " ADDRESSING_MODES
                        ", nearest or linear, and normalized, between commas, not '%s'",
                        word);
            return false;
        }
        out->addressing = addressing < 0 ? out->addressing : addressing;
        out->linear |= other == 1;
        out->normalized |= other == 2;
    }
    if (!out->normalized && out->addressing >= choice_index(ADDRESSING_MODES, "repeat")) {
        text_add(problem, "only a normalized sampler can repeat");
        return false;
    }
    return true;
}

// `kind` is struct, packed or bytes.
static bool parse_struct(argument *out, const char *members, int kind, file_store *files,
                         text *problem) {
    out->role = ROLE_STRUCT;
    data_file *const file = *members == '@' ? store_data(files, members + 1, false, problem) : NULL;
    if (*members == '@' ? !file
        : kind == 2     ? !values_parse_bytes(&out->value, members, problem)
                        : !values_parse_struct(&out->value, members, kind == 1, problem)) {
        return false;
    }
    out->input.file = file;
    out->bytes = file ? file->header.data_bytes : (int64_t)out->value.length;
    if (out->bytes < 1 || out->bytes > MOST_VALUE_BYTES) {
        text_printf(problem, "a struct takes from 1 to %d bytes", MOST_VALUE_BYTES);
        return false;
    }
    if (file &&
        !data_file_read(file, 0, out->bytes, text_extend(&out->value, (size_t)out->bytes))) {
        text_printf(problem, "%s can no longer be read", file->path);
        return false;
    }
    return true;
}

// Ends an inout's input, and returns what is expected, or NULL. A file's name may hold a colon.
static char *split_inout(char *rest) {
    char *const colon = rest[0] == '@' && rest[1] != ':' ? strstr(rest, ":@") : strchr(rest, ':');
    if (colon) {
        *colon = '\0';
    }
    return colon ? colon + 1 : NULL;
}

static void take_type(argument *out, element_type type) {
    out->type = type;
    out->layout = layout_of(type);
    out->element_bytes = element_bytes(type);
}

// TYPE, or struct(MEMBERS). `problem` stays empty if it is neither.
static bool parse_type(argument *out, char *field, text *problem) {
    static const char STRUCT[] = "struct(";
    element_type type = {.scalar = scalar_type_of(KIND_UNSIGNED, 1), .lanes = 1};
    const bool is_struct =
        strncmp(field, STRUCT, strlen(STRUCT)) == 0 && field[strlen(field) - 1] == ')';
    if (!is_struct && !element_type_parse(field, &type)) {
        return false;
    }
    take_type(out, type);
    if (is_struct) {
        field[strlen(field) - 1] = '\0';
        if (!layout_parse(&out->layout, field + strlen(STRUCT), problem)) {
            return false;
        }
        out->element_bytes = out->layout.bytes;
    }
    return true;
}

// `rest` is what follows COUNT. With no type yet, the first file gives that and the count.
static bool parse_contents(argument *out, char *rest, file_store *files, text *problem) {
    if (out->role >= ROLE_SCRATCH) {
        text_add(problem, "nothing can follow the COUNT of scratch or local memory");
        return false;
    }
    const char *const expected = out->role == ROLE_INOUT ? split_inout(rest)
                                 : out->role == ROLE_IN  ? NULL
                                                         : rest;
    const char *const input = expected == rest ? NULL : rest;
    if (!out->type.scalar) {
        const char *const first = rest[1] || !expected || !*expected ? rest : expected;
        const data_file *const file = store_data(files, first + 1, true, problem);
        if (!file) {
            return false;
        }
        take_type(out, file->header.type);
        out->bytes = file->header.data_bytes;
    }
    return (!input || parse_filling(&out->input, input, out, false, files, problem)) &&
           (!expected ||
            parse_filling(&out->expected, expected, out, out->role == ROLE_SUM, files, problem));
}

static bool parse_count(argument *out, const char *field, text *problem) {
    const char *const per_item = out->role == ROLE_LOCAL ? "group" : "global";
    int64_t count = 0;
    if (choice_index(per_item, field) < 0 &&
        (!number_parse(field, &count) || count < 1 || count > MOST_ELEMENTS)) {
        text_printf(problem,
                    "COUNT takes a number of elements above 0, such as 16M or '{N*N}', or `%s`, "
                    "not '%s'",
                    per_item, field);
        return false;
    }
    out->bytes = saturating_product(count, out->element_bytes);
    return true;
}

static bool parse_image(argument *out, char *sizes, text *problem) {
    const element_type type = out->type;
    if (out->layout.is_struct || type.lanes == 3 || type.lanes > 4 ||
        type.scalar->bytes > (out->normalized ? 2 : 4) ||
        (out->normalized && type.scalar->kind == KIND_REAL)) {
        text_printf(problem, "a pixel has 1, 2 or 4 lanes of %s",
                    out->normalized ? "char, uchar, short or ushort" : "up to 32 bits");
        return false;
    }
    extent *const size = &out->image;
    bool valid = true;
    while (valid && sizes && size->dimensions < 3) {
        int64_t *const side = &size->size[size->dimensions++];
        valid = number_parse(cut_field(&sizes, "x"), side) && *side > 0;
    }
    if (!valid || sizes || size->dimensions < 2 || size->size[2] == 1 ||
        extent_total(size) > MOST_ELEMENTS) {
        text_add(problem,
                 "an image takes WIDTHxHEIGHT, or WIDTHxHEIGHTxDEPTH with a DEPTH above 1");
        return false;
    }
    out->bytes = extent_total(size) * element_bytes(type);
    return true;
}

static bool refuse_form(text *problem) {
    text_add(problem, "it takes ROLE:TYPE:COUNT, ROLE:@FILE.npy or TYPE:VALUE, with a ROLE of in, "
                      "out, inout, sum, scratch or local, and a TYPE such as int, uchar or float4. "
                      "--help has images, samplers and structs");
    return false;
}

// `rest` is what follows the role.
static bool parse_memory(argument *out, char *rest, file_store *files, text *problem) {
    if (*rest == '@' && out->role <= ROLE_INOUT) {
        return parse_contents(out, rest, files, problem);
    }
    char *field = cut_field(&rest, ":");
    const int image_kind = out->role == ROLE_LOCAL ? -1 : choice_index("image normimage", field);
    out->normalized = image_kind == 1;
    field = image_kind < 0 ? field : cut_field(&rest, ":");
    if (!rest || !parse_type(out, field, problem)) {
        return problem->length == 0 && refuse_form(problem);
    }
    char *const size = cut_field(&rest, ":");
    if (out->role == ROLE_SUM) {
        parse_filling(&out->input, "zeros", out, false, files, problem);
    }
    return (image_kind < 0 ? parse_count(out, size, problem) : parse_image(out, size, problem)) &&
           (!rest || parse_contents(out, rest, files, problem));
}

static bool parse_fields(argument *out, char *rest, file_store *files, text *problem) {
    const char *const first = cut_field(&rest, ":");
    if (choice_index("sampler", first) >= 0) {
        return parse_sampler(out, rest, problem);
    }
    if (!rest) {
        return refuse_form(problem);
    }
    const int role = choice_index(MEMORY_ROLES " local", first);
    if (role >= 0) {
        out->role = (argument_role)role;
        return parse_memory(out, rest, files, problem);
    }
    const int struct_kind = choice_index("struct packed bytes", first);
    if (struct_kind >= 0) {
        return parse_struct(out, rest, struct_kind, files, problem);
    }
    if (!element_type_parse(first, &out->type)) {
        return refuse_form(problem);
    }
    out->role = ROLE_VALUE;
    out->bytes = element_bytes(out->type);
    return values_parse_elements(&out->value, out->type, 1, rest, problem);
}

bool argument_parse(argument *out, const char *typed, file_store *files, text *problem) {
    *out = (argument){.title = duplicate(typed), .typed_hash = hash_string(0, typed)};
    char *const copy = duplicate(typed);
    text why = {0};
    const bool valid = parse_fields(out, copy, files, &why);
    if (!valid) {
        text_printf(problem, "%.200s: %s", typed, text_string(&why));
    }
    text_free(&why);
    free(copy);
    return valid;
}

void argument_free(argument *a) {
    free(a->title);
    text_free(&a->value);
    text_free(&a->input.values);
    text_free(&a->expected.values);
}

bool argument_is_memory(const argument *a) {
    return a->role <= ROLE_SCRATCH;
}

bool argument_is_image(const argument *a) {
    return a->image.dimensions > 0;
}

bool argument_is_output(const argument *a) {
    return a->role == ROLE_OUT || argument_is_restored(a);
}

bool argument_is_restored(const argument *a) {
    return a->role == ROLE_INOUT || a->role == ROLE_SUM;
}

bool argument_needs_reference(const argument *a) {
    return argument_is_output(a) && a->expected.kind == FILL_ANYTHING;
}

int64_t argument_bytes(const argument *a, int64_t work_items) {
    return a->bytes > 0 ? a->bytes : saturating_product(work_items, a->element_bytes);
}
