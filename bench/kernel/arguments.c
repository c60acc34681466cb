#include "kernel/arguments.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/options.h"
#include "os/os.h"
#include "sweep/list.h"

static const scalar_type TYPES[] = {
    {"char", 1, KIND_SIGNED},     {"uchar", 1, KIND_UNSIGNED}, {"short", 2, KIND_SIGNED},
    {"ushort", 2, KIND_UNSIGNED}, {"int", 4, KIND_SIGNED},     {"uint", 4, KIND_UNSIGNED},
    {"long", 8, KIND_SIGNED},     {"ulong", 8, KIND_UNSIGNED}, {"half", 2, KIND_REAL},
    {"float", 4, KIND_REAL},      {"double", 8, KIND_REAL},
};

const scalar_type *scalar_type_named(const char *name, int64_t *lanes) {
    const size_t letters = strspn(name, "abcdefghijklmnopqrstuvwxyz");
    char *end = NULL;
    *lanes = strtoll(name + letters, &end, 10);
    *lanes = end == name + letters ? 1
             : *lanes == 3         ? 4
                                   : *lanes; // three lanes take the room of four
    if (end[strspn(end, " *")] || *lanes < 1 || *lanes > 16 || (*lanes & (*lanes - 1)) != 0) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (strlen(TYPES[i].name) == letters && strncmp(TYPES[i].name, name, letters) == 0) {
            return &TYPES[i];
        }
    }
    return NULL;
}

typedef union {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
} scalar;

static double half_value(uint16_t bits) {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

double scalar_value(const scalar_type *type, const void *element) {
    scalar s = {.u64 = 0};
    memcpy(&s, element, (size_t)type->bytes);
    const int64_t bytes = type->bytes;
    if (type->kind == KIND_REAL) {
        return bytes == 2 ? half_value(s.u16) : bytes == 4 ? s.f32 : s.f64;
    }
    if (type->kind == KIND_SIGNED) {
        return (double)(bytes == 1 ? s.i8 : bytes == 2 ? s.i16 : bytes == 4 ? s.i32 : s.i64);
    }
    return (double)(bytes == 1 ? s.u8 : bytes == 2 ? s.u16 : bytes == 4 ? s.u32 : s.u64);
}

static bool parse_real(const char *typed, int64_t bytes, scalar *out) {
    char *end = NULL;
    const double value = strtod(typed, &end);
    *out = bytes == 4 ? (scalar){.f32 = (float)value} : (scalar){.f64 = value};
    return end != typed && (!*end || strcmp(end, "f") == 0);
}

static bool parse_integer(const char *typed, const scalar_type *type, scalar *out) {
    int64_t value = 0;
    const bool is_signed = type->kind == KIND_SIGNED;
    const int64_t most = INT64_MAX >> MAX(0, 63 - 8 * type->bytes + is_signed);
    if (!number_parse(typed, &value) || value > most || value < (is_signed ? -most - 1 : 0)) {
        return false;
    }
    *out = type->bytes == 1   ? (scalar){.u8 = (uint8_t)value}
           : type->bytes == 2 ? (scalar){.u16 = (uint16_t)value}
           : type->bytes == 4 ? (scalar){.u32 = (uint32_t)value}
                              : (scalar){.i64 = value};
    return true;
}

static bool parse_value(argument *out, const char *typed, text *problem) {
    scalar value = {.u64 = 0};
    out->bytes = out->type->bytes;
    if (out->element_bytes != out->bytes || strcmp(out->type->name, "half") == 0) {
        text_add(problem,
                 "a value cannot be a vector or a half. Pass it in a buffer, or as a macro.");
        return false;
    }
    if (!(out->type->kind == KIND_REAL ? parse_real(typed, out->bytes, &value)
                                       : parse_integer(typed, out->type, &value))) {
        text_printf(problem, "'%s' is no %s", typed, out->type->name);
        return false;
    }
    memcpy(out->value, &value, sizeof out->value);
    return true;
}

static bool open_data(const argument *a, const char *path, int *descriptor, text *problem) {
    *descriptor = os_open_for_reading(path);
    if (*descriptor < 0) {
        text_printf(problem, "cannot read %s: %s", path, strerror(errno));
    } else if (os_file_bytes(*descriptor) != a->bytes) {
        text_printf(problem, "%s has %" PRId64 " bytes, and the buffer %" PRId64, path,
                    os_file_bytes(*descriptor), a->bytes);
    }
    return problem->length == 0;
}

// `files` is "@FILE", or for inout "@INPUT:@EXPECTED", where INPUT may be empty.
static bool open_files(argument *out, char *files, text *problem) {
    if (files[0] != '@' || out->role > ROLE_INOUT || out->bytes == 0) {
        text_add(problem, "only :@FILE can follow COUNT, and only a number for in, out or inout");
        return false;
    }
    char *const second = out->role == ROLE_INOUT ? strstr(files, ":@") : NULL;
    if (second) {
        *second = '\0';
        if (!open_data(out, second + 2, &out->expected_file, problem)) {
            return false;
        }
    }
    int *const first = out->role == ROLE_OUT ? &out->expected_file : &out->input_file;
    return (second && !files[1]) || open_data(out, files + 1, first, problem);
}

static bool parse_fields(argument *out, char *rest, text *problem) {
    const char *field = cut_field(&rest, ":");
    const int role = choice_index("in out inout scratch local", field);
    out->role = role < 0 ? ROLE_VALUE : (argument_role)role;
    field = role < 0 ? field : cut_field(&rest, ":");
    int64_t lanes = 0;
    out->type = field ? scalar_type_named(field, &lanes) : NULL;
    if (!out->type || !rest) {
        text_add(problem, "it takes ROLE:TYPE:COUNT or TYPE:VALUE, with a ROLE of in, out, inout, "
                          "scratch or local, and a TYPE such as int, uchar or float4");
        return false;
    }
    out->element_bytes = out->type->bytes * lanes;
    if (out->role == ROLE_VALUE) {
        return parse_value(out, rest, problem);
    }
    field = cut_field(&rest, ":");
    int64_t count = 0;
    const char *const per_item = out->role == ROLE_LOCAL ? "group" : "global";
    if (strcasecmp(field, per_item) != 0 &&
        (!number_parse(field, &count) || count < 1 || count > INT64_C(1) << 48)) {
        text_printf(problem,
                    "COUNT takes a number of elements above 0, such as 16M, or `%s`, not '%s'",
                    per_item, field);
        return false;
    }
    out->bytes = count * out->element_bytes;
    return !rest || open_files(out, rest, problem);
}

bool argument_parse(argument *out, const char *typed, text *problem) {
    *out = (argument){.typed = typed, .input_file = -1, .expected_file = -1};
    char *const copy = duplicate(typed);
    text why = {0};
    const bool valid = parse_fields(out, copy, &why);
    if (!valid) {
        text_printf(problem, "--arg %s: %s", typed, text_string(&why));
    }
    text_free(&why);
    free(copy);
    return valid;
}

bool argument_is_buffer(const argument *a) {
    return a->role <= ROLE_SCRATCH;
}

bool argument_is_output(const argument *a) {
    return a->role == ROLE_OUT || a->role == ROLE_INOUT;
}

bool argument_needs_reference(const argument *a) {
    return argument_is_output(a) && a->expected_file < 0;
}

int64_t argument_bytes(const argument *a, int64_t work_items) {
    return a->bytes > 0 ? a->bytes : saturating_product(work_items, a->element_bytes);
}
