#include "kernel/headers.h"

#include <stdio.h>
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

// Adds the file of that name beside `neighbour` to `paths`, unless it is there. False if there is
// no such file.
static bool add_path(string_list *paths, const char *neighbour, const char *name, int length) {
    const size_t folder = os_is_absolute(name) ? 0 : os_folder_length(neighbour);
    text path = {0};
    text_printf(&path, "%.*s%.*s", (int)folder, neighbour, length, name);
    const bool exists = os_same_path(path.bytes, path.bytes);
    bool known = false;
    for (size_t i = 0; exists && i < paths->count; i++) {
        known |= os_same_path(paths->items[i], path.bytes);
    }
    if (exists && !known && paths->count <= MOST_HEADERS) {
        string_list_add(paths, path.bytes);
    }
    text_free(&path);
    return exists;
}

static void add_included(string_list *paths, size_t includer, const char *source) {
    for (const char *at = source; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (strncmp(at, "include", strlen("include")) != 0) {
            continue;
        }
        at += strlen("include");
        at += strspn(at, " \t");
        if (*at == '"' || *at == '<') {
            const int length = (int)strcspn(++at, "\">\n");
            if (!add_path(paths, paths->items[includer], at, length)) {
                add_path(paths, paths->items[0], at, length);
            }
        }
    }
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
