#include "case/values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void add_zeros(text *out, size_t count) {
    memset(text_extend(out, count), 0, count);
}

bool values_parse_list(text *out, element_type type, const char *list, text *problem) {
    const size_t bytes = (size_t)type.scalar->bytes;
    string_list items = {0};
    string_list_split(&items, list, LIST_SEPARATORS);
    bool valid = items.count == 1 || (items.count > 0 && (type.lanes != 3 || items.count % 3 == 0));
    if (!valid) {
        text_printf(problem, "'%s' has %zu values, which make no whole element", list, items.count);
    }
    for (size_t i = 0; valid && i < items.count; i++) {
        uint64_t bits = 0;
        valid = scalar_parse(type.scalar, items.items[i], &bits);
        if (!valid) {
            text_printf(problem, "'%s' is no %s", items.items[i], type.scalar->name);
        }
        scalar_store(type.scalar, bits, text_extend(out, bytes));
        add_zeros(out, type.lanes == 3 && i % 3 == 2 ? bytes : 0);
    }
    string_list_free(&items);
    return valid;
}

bool values_parse_elements(text *out, element_type type, int64_t count, const char *list,
                           text *problem) {
    const size_t bytes = (size_t)(count * element_bytes(type));
    text listed = {0};
    bool valid = values_parse_list(&listed, type, list, problem);
    if (valid && listed.length != bytes && listed.length != (size_t)type.scalar->bytes) {
        text_printf(problem, "'%s' must be one value", list);
        if (count * type.lanes > 1) {
            text_printf(problem, ", or all %" PRId64, count * type.lanes);
        }
        valid = false;
    }
    for (size_t done = 0; valid && done < bytes; done += listed.length) {
        text_add_bytes(out, listed.bytes, listed.length);
    }
    text_free(&listed);
    return valid;
}

static void align(text *out, int64_t alignment) {
    add_zeros(out, -out->length % (size_t)alignment);
}

// `name` is TYPE or TYPE[COUNT].
static bool parse_member_type(char *name, element_type *type, int64_t *count) {
    char *const bracket = strchr(name, '[');
    char *end = NULL;
    *count = bracket ? strtoll(bracket + 1, &end, 10) : 1;
    if (bracket) {
        *bracket = '\0';
    }
    return element_type_parse(name, type) && (!end || strcmp(end, "]") == 0) && *count > 0 &&
           *count <= MOST_VALUE_BYTES;
}

bool values_parse_struct(text *out, const char *members, bool packed, text *problem) {
    char *const copy = duplicate(members);
    int64_t widest = 1;
    bool valid = true;
    for (char *member = copy; valid && member;) {
        char *const colon = strchr(member, ':');
        // The next member starts after the last comma ahead of the next colon.
        char *comma = colon ? strchr(colon + 1, ':') : NULL;
        while (comma && comma > colon && *comma != ',') {
            comma--;
        }
        if (colon) {
            *colon = *(comma ? comma : colon) = '\0';
        }
        element_type type;
        int64_t count = 0;
        valid = colon && parse_member_type(member + strspn(member, " "), &type, &count);
        if (!valid) {
            text_add(problem, "a struct takes its members as TYPE:VALUE or TYPE[COUNT]:VALUE, such "
                              "as struct:int:3,float2:1,2,char[8]:0");
            break;
        }
        const int64_t alignment = packed ? 1 : element_bytes(type);
        widest = MAX(widest, alignment);
        align(out, alignment);
        valid = values_parse_elements(out, type, count, colon + 1, problem);
        if (valid && out->length > MOST_VALUE_BYTES) {
            break; // the caller refuses it
        }
        member = comma ? comma + 1 : NULL;
    }
    align(out, widest);
    free(copy);
    return valid;
}

bool values_parse_bytes(text *out, const char *digits, text *problem) {
    const size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[length] || length % 2 != 0) {
        text_add(problem, "bytes takes pairs of hexadecimal digits, such as bytes:0000803f");
        return false;
    }
    for (; *digits; digits += 2) {
        *text_extend(out, 1) = (char)strtol((const char[]){digits[0], digits[1], '\0'}, NULL, 16);
    }
    return true;
}

layout layout_of(element_type type) {
    const bool is_triple = type.lanes == 3;
    return (layout){.fields = {{.type = type.scalar, .count = is_triple ? 3 : 1}},
                    .count = 1,
                    .bytes = is_triple ? element_bytes(type) : type.scalar->bytes,
                    .grain_bytes = type.scalar->bytes};
}

static int64_t aligned(int64_t offset, int64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

// Each 3-vector of an array is a field of its own, since a lane lies between it and the next.
static bool add_fields(layout *out, element_type type, int64_t count) {
    const int64_t together = type.lanes == 3 ? 1 : count;
    out->bytes = aligned(out->bytes, element_bytes(type));
    out->grain_bytes = MIN(out->grain_bytes, type.scalar->bytes);
    for (; count > 0 && out->count < MOST_FIELDS; count -= together) {
        out->fields[out->count++] = (layout_field){.type = type.scalar,
                                                   .offset = (int32_t)out->bytes,
                                                   .count = (int32_t)(together * type.lanes)};
        out->bytes += together * element_bytes(type);
    }
    return count == 0 && out->bytes <= MOST_VALUE_BYTES;
}

bool layout_parse(layout *out, const char *members, text *problem) {
    *out = (layout){.grain_bytes = INT64_MAX, .is_struct = true};
    string_list names = {0};
    string_list_split(&names, members, LIST_SEPARATORS);
    int64_t widest = 1;
    bool valid = names.count > 0;
    for (size_t i = 0; valid && i < names.count; i++) {
        element_type type;
        int64_t count = 0;
        valid = parse_member_type(names.items[i], &type, &count) && add_fields(out, type, count);
        widest = valid ? MAX(widest, element_bytes(type)) : widest;
    }
    string_list_free(&names);
    out->bytes = aligned(out->bytes, widest);
    if (!valid) {
        text_printf(problem,
                    "a struct takes up to %d members and %d bytes, each as TYPE or TYPE[COUNT], "
                    "such as struct(int,float2,char[8])",
                    MOST_FIELDS, MOST_VALUE_BYTES);
    }
    return valid;
}
