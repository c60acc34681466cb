#include "case/npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_BYTES = sizeof MAGIC - 1, VERSION_BYTES = 2, HEADER_ALIGNMENT = 64 };

// In the order of number_kind.
static const char KIND_LETTERS[] = "iuf";
static const char OWN_ORDER = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';

// The header is a Python dictionary, which is read from `at` up to a NUL.
typedef struct {
    const char *at;
    text descr;
    bool has_order, fortran_order, has_shape, is_structured;
} dictionary;

static bool take(dictionary *d, const char *spelling) {
    d->at += strspn(d->at, " \t\r\n");
    const bool found = strncmp(d->at, spelling, strlen(spelling)) == 0;
    d->at += found ? strlen(spelling) : 0;
    return found;
}

static bool read_string(dictionary *d, text *out) {
    const char *const end = take(d, "'") || take(d, "\"") ? strchr(d->at, d->at[-1]) : NULL;
    if (end) {
        text_clear(out);
        text_add_bytes(out, d->at, (size_t)(end - d->at));
        d->at = end + 1;
    }
    return end != NULL;
}

static bool read_shape(dictionary *d, npy_header *out) {
    out->dimensions = 0;
    if (!take(d, "(")) {
        return false;
    }
    while (!take(d, ")")) {
        if (!isdigit((unsigned char)*d->at) || out->dimensions == NPY_MOST_DIMENSIONS) {
            return false;
        }
        char *end = NULL;
        out->shape[out->dimensions++] = strtoll(d->at, &end, 10);
        d->at = end + (*end == 'L'); // as Python 2 wrote long integers
        if (!take(d, ",")) {
            return take(d, ")");
        }
    }
    return true;
}

static bool read_value(dictionary *d, const char *key, npy_header *out) {
    if (strcmp(key, "descr") == 0) {
        d->is_structured = take(d, "[");
        return !d->is_structured && read_string(d, &d->descr);
    }
    if (strcmp(key, "fortran_order") == 0) {
        d->has_order = true;
        d->fortran_order = take(d, "True");
        return d->fortran_order || take(d, "False");
    }
    d->has_shape = true;
    return strcmp(key, "shape") == 0 && read_shape(d, out);
}

static bool read_dictionary(dictionary *d, npy_header *out) {
    text key = {0};
    bool valid = take(d, "{");
    for (bool may_go_on = true; valid && !take(d, "}"); may_go_on = take(d, ",")) {
        valid = may_go_on && read_string(d, &key) && take(d, ":") &&
                read_value(d, text_string(&key), out);
    }
    text_free(&key);
    return valid && d->descr.length > 0 && d->has_order && d->has_shape;
}

// `descr` is a byte order, a letter for the kind, and a size: "<f4".
static bool read_type(const char *descr, npy_header *out) {
    const char *const kind = descr + (*descr && strchr("<>|=", *descr));
    const char *const letter = *kind == 'b' ? "u" : *kind == 'c' ? "f" : kind;
    const char *const known = *kind ? strchr(KIND_LETTERS, *letter) : NULL;
    if (!known || !isdigit((unsigned char)kind[1])) {
        return false;
    }
    char *end = NULL;
    const int64_t bytes = strtoll(kind + 1, &end, 10);
    const int64_t lanes = *kind == 'c' ? 2 : 1;
    out->type =
        (element_type){scalar_type_of((number_kind)(known - KIND_LETTERS), bytes / lanes), lanes};
    out->swapped = bytes > 1 && strchr("<>", *descr) && *descr != OWN_ORDER;
    return out->type.scalar && !*end && bytes % lanes == 0;
}

static bool check_data(npy_header *out, bool fortran_order, int64_t file_bytes, text *problem) {
    size_t long_dimensions = 0;
    out->data_bytes = element_bytes(out->type);
    for (size_t i = 0; i < out->dimensions; i++) {
        out->data_bytes = saturating_product(out->data_bytes, out->shape[i]);
        long_dimensions += out->shape[i] > 1;
    }
    const int64_t present_bytes = file_bytes - out->data_offset;
    if (out->data_bytes == 0) {
        text_add(problem, "holds an empty array");
    } else if (present_bytes != out->data_bytes) {
        text_printf(problem,
                    "%s: its header promises %" PRId64 " bytes of data, and %" PRId64 " follow",
                    present_bytes < out->data_bytes ? "is cut short" : "holds more than one array",
                    out->data_bytes, present_bytes);
    } else if (fortran_order && long_dimensions > 1) {
        // Only the kernel's author knows whether it goes by rows or by columns.
        text_add(problem, "is in Fortran order. Save numpy.ascontiguousarray(a) to keep its rows "
                          "together, or a.T to keep its columns together");
    } else {
        return true;
    }
    return false;
}

static bool read_header(npy_header *out, const char *header, int64_t file_bytes, text *problem) {
    dictionary d = {.at = header};
    bool valid = false;
    if (!read_dictionary(&d, out)) {
        text_add(problem, d.is_structured ? "holds a structured array. Save a.view(numpy.uint8)"
                                          : "has a damaged header");
    } else if (!read_type(text_string(&d.descr), out)) {
        text_printf(problem, "holds the type '%.40s', which OpenCL lacks", text_string(&d.descr));
    } else {
        valid = check_data(out, d.fortran_order, file_bytes, problem);
    }
    text_free(&d.descr);
    return valid;
}

bool npy_has_magic(const void *start, size_t length) {
    return length >= MAGIC_BYTES && memcmp(start, MAGIC, MAGIC_BYTES) == 0;
}

bool npy_parse(npy_header *out, const void *start, size_t length, int64_t file_bytes,
               text *problem) {
    const unsigned char *const bytes = start;
    *out = (npy_header){0};
    if (memcmp(start, MAGIC, MIN(length, MAGIC_BYTES)) != 0) {
        text_add(problem, length >= 2 && memcmp(start, "PK", 2) == 0
                              ? "is an archive, as numpy.savez writes. Use numpy.save"
                              : "is no .npy file. For raw bytes, give TYPE:COUNT ahead of it");
        return false;
    }
    const int version = length > MAGIC_BYTES ? bytes[MAGIC_BYTES] : 1;
    if (version < 1 || version > 3) {
        text_printf(problem, "has version %d of the .npy format, and 1 to 3 are known", version);
        return false;
    }
    const size_t before = MAGIC_BYTES + VERSION_BYTES + (version == 1 ? 2 : 4);
    size_t header_bytes = 0;
    for (size_t i = MIN(before, length); i > MAGIC_BYTES + VERSION_BYTES; i--) {
        header_bytes = header_bytes << 8 | bytes[i - 1];
    }
    out->data_offset = (int64_t)(before + header_bytes);
    if (out->data_offset > (int64_t)length) {
        text_add(problem, out->data_offset > file_bytes ? "is cut short within its header"
                                                        : "has a header above the limit of 64 KiB");
        return false;
    }
    text header = {0};
    text_add_bytes(&header, bytes + before, header_bytes);
    const bool valid = read_header(out, text_string(&header), file_bytes, problem);
    text_free(&header);
    return valid;
}

void npy_add_header(text *out, const scalar_type *type, const int64_t *shape, size_t dimensions) {
    text header = {0};
    text_printf(&header, "{'descr': '%c%c%" PRId64 "', 'fortran_order': False, 'shape': (",
                type->bytes == 1 ? '|' : OWN_ORDER, KIND_LETTERS[type->kind], type->bytes);
    for (size_t i = 0; i < dimensions; i++) {
        text_printf(&header, "%s%" PRId64, i > 0 ? ", " : "", shape[i]);
    }
    text_add(&header, dimensions == 1 ? ",), }" : "), }");
    const size_t before = MAGIC_BYTES + VERSION_BYTES + 2;
    const size_t padding = HEADER_ALIGNMENT - (before + header.length + 1) % HEADER_ALIGNMENT;
    text_printf(&header, "%*s\n", (int)padding, "");
    text_add(out, MAGIC);
    text_add_bytes(out, (uint8_t[]){1, 0, (uint8_t)header.length, (uint8_t)(header.length >> 8)},
                   4);
    text_add(out, text_string(&header));
    text_free(&header);
}
