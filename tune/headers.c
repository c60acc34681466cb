#include "tune/headers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/os.h"

enum { MOST_HEADERS = 256 };

bool read_source_file(const char *path, text *out) {
    FILE *const file = fopen(path, "rb");
    if (!file) {
        return false;
    }
    char piece[4096];
    size_t got = 0;
    while (out->length <= MOST_SOURCE_BYTES && (got = fread(piece, 1, sizeof piece, file)) > 0) {
        text_add_bytes(out, piece, got);
    }
    const bool read = !ferror(file);
    fclose(file);
    return read;
}

// Where the name of the file starts, if `at` is an #include. Else NULL.
static const char *included_name(const char *at) {
    at += 1 + strspn(at + 1, " \t");
    if (strncmp(at, "include", strlen("include")) != 0) {
        return NULL;
    }
    at += strlen("include");
    at += strspn(at, " \t");
    return *at == '"' || *at == '<' ? at + 1 : NULL;
}

// Puts the path of that file into `path`. False if it is beside neither the includer nor the
// source.
static bool find_header(text *path, const char *name, const char *includer, const char *source) {
    const char *const neighbours[] = {includer, source};
    for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
        text_clear(path);
        text_printf(path, "%.*s%.*s",
                    os_is_absolute(name) ? 0 : (int)os_folder_length(neighbours[i]), neighbours[i],
                    (int)strcspn(name, "\">\n"), name);
        if (os_same_path(path->bytes, path->bytes)) {
            return true;
        }
    }
    return false;
}

static bool has_path(const string_list *paths, const char *path) {
    bool known = false;
    for (size_t i = 0; i < paths->count; i++) {
        known |= os_same_path(paths->items[i], path);
    }
    return known;
}

static void add_included(string_list *paths, size_t includer, const char *source) {
    text path = {0};
    for (const char *at = source; (at = strchr(at, '#')); at++) {
        const char *const name = included_name(at);
        if (name && find_header(&path, name, paths->items[includer], paths->items[0]) &&
            !has_path(paths, path.bytes) && paths->count <= MOST_HEADERS) {
            string_list_add(paths, path.bytes);
        }
    }
    text_free(&path);
}

// `open` has the files that include this one, from the source on, and itself. An #include may
// stand in a branch that is skipped, so a header is written out at each, and keeps itself from
// being read twice as it would in its own file.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the headers are, and no file is open twice
static void add_in_place(text *out, string_list *open, const char *source) {
    const char *const own_path = open->items[open->count - 1];
    text path = {0};
    bool guarded = false;
    for (size_t length = 0; *source; source += length + (source[length] != '\0')) {
        length = strcspn(source, "\n");
        const char *const start = source + strspn(source, " \t");
        const char *const name = *start == '#' ? included_name(start) : NULL;
        if (!guarded && strncmp(start, "#pragma once", strlen("#pragma once")) == 0) {
            const uint64_t mark = hash_string(0, start) >> 32;
            text_printf(out, "#ifndef ONCE_%" PRIx64 "\n#define ONCE_%" PRIx64 "\n", mark, mark);
            guarded = true;
        } else if (!name || !find_header(&path, name, own_path, open->items[0])) {
            text_printf(out, "%.*s\n", (int)length, source);
        } else if (!has_path(open, path.bytes) && out->length <= MOST_SOURCE_BYTES) {
            text header = {0};
            read_source_file(path.bytes, &header);
            string_list_add(open, path.bytes);
            add_in_place(out, open, text_string(&header));
            free(open->items[--open->count]);
            text_free(&header);
        }
    }
    text_add(out, guarded ? "#endif\n" : "");
    text_free(&path);
}

void add_with_headers(text *out, const char *path, const char *source) {
    string_list open = {0};
    string_list_add(&open, path);
    add_in_place(out, &open, source);
    string_list_free(&open);
}

void gather_headers(const char *path, const char *source, text *out) {
    string_list paths = {0};
    string_list_add(&paths, path);
    add_included(&paths, 0, source);
    for (size_t i = 1; i < paths.count; i++) {
        const size_t start = out->length;
        read_source_file(paths.items[i], out);
        add_included(&paths, i, text_string(out) + start);
    }
    string_list_free(&paths);
}

void add_include_folder(const char *path, text *out) {
    const int length = (int)os_folder_length(path);
    text folder = {0};
    text_printf(&folder, "%.*s", MAX(length, 1), length > 0 ? path : ".");
    // Drivers split options at spaces, each with its own idea of quotes.
    if (strpbrk(folder.bytes, " \t\n\"'\\")) {
        os_plain_name(folder.bytes, out);
    } else {
        text_add(out, folder.bytes);
    }
    text_free(&folder);
}
