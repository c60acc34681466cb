#include "tune/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"
#include "cli/options.h"
#include "tune/values.h"

#define MOST_ELEMENTS (INT64_C(1) << 48)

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

static bool parse_struct(argument *out, const char *members, bool packed, text *problem) {
    out->role = ROLE_STRUCT;
    const data_file *const file =
        *members == '@' ? data_file_open(members + 1, false, problem) : NULL;
    if (*members == '@' ? !file : !values_parse_struct(&out->value, members, packed, problem)) {
        return false;
    }
    out->input.file = (data_file *)file;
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

// `rest` is what follows COUNT. With no type yet, the first file gives that and the count.
static bool parse_contents(argument *out, char *rest, text *problem) {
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
        const data_file *const file = data_file_open(first + 1, true, problem);
        if (!file) {
            return false;
        }
        out->type = file->header.type;
        out->bytes = file->header.data_bytes;
    }
    const bool is_total = out->role == ROLE_SUM;
    const element_type total = {out->type.scalar, 1};
    return (!input || filling_parse(&out->input, input, out->type, out->bytes, problem)) &&
           (!expected || filling_parse(&out->expected, expected, is_total ? total : out->type,
                                       is_total ? element_bytes(total) : out->bytes, problem));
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
    out->bytes = count * element_bytes(out->type);
    return true;
}

static bool parse_image(argument *out, char *sizes, text *problem) {
    const element_type type = out->type;
    if (type.lanes == 3 || type.lanes > 4 || type.scalar->bytes > (out->normalized ? 2 : 4) ||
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
static bool parse_memory(argument *out, char *rest, text *problem) {
    if (*rest == '@' && out->role <= ROLE_INOUT) {
        return parse_contents(out, rest, problem);
    }
    const char *field = cut_field(&rest, ":");
    const int image_kind = out->role == ROLE_LOCAL ? -1 : choice_index("image normimage", field);
    out->normalized = image_kind == 1;
    field = image_kind < 0 ? field : cut_field(&rest, ":");
    if (!rest || !element_type_parse(field, &out->type)) {
        return refuse_form(problem);
    }
    char *const size = cut_field(&rest, ":");
    if (out->role == ROLE_SUM) {
        filling_parse(&out->input, "zeros", out->type, 0, problem);
    }
    return (image_kind < 0 ? parse_count(out, size, problem) : parse_image(out, size, problem)) &&
           (!rest || parse_contents(out, rest, problem));
}

static bool parse_fields(argument *out, char *rest, text *problem) {
    const char *const first = cut_field(&rest, ":");
    if (choice_index("sampler", first) >= 0) {
        return parse_sampler(out, rest, problem);
    }
    if (!rest) {
        return refuse_form(problem);
    }
    const int role = choice_index("in out inout sum scratch local", first);
    if (role >= 0) {
        out->role = (argument_role)role;
        return parse_memory(out, rest, problem);
    }
    const int struct_kind = choice_index("struct packed", first);
    if (struct_kind >= 0) {
        return parse_struct(out, rest, struct_kind == 1, problem);
    }
    if (!element_type_parse(first, &out->type)) {
        return refuse_form(problem);
    }
    out->role = ROLE_VALUE;
    out->bytes = element_bytes(out->type);
    return values_parse_elements(&out->value, out->type, 1, rest, problem);
}

bool argument_parse(argument *out, const char *typed, text *problem) {
    *out = (argument){.typed = duplicate(typed)};
    char *const copy = duplicate(typed);
    text why = {0};
    const bool valid = parse_fields(out, copy, &why);
    out->has_idle_lanes = out->type.lanes == 3;
    if (!valid) {
        text_printf(problem, "--arg %s: %s", typed, text_string(&why));
    }
    text_free(&why);
    free(copy);
    return valid;
}

void argument_free(argument *a) {
    free(a->typed);
    text_free(&a->value);
    filling_free(&a->input);
    filling_free(&a->expected);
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
    return a->bytes > 0 ? a->bytes : saturating_product(work_items, element_bytes(a->type));
}
