#include "recorder/sources.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "case/source.h"
#include "os/os.h"
#include "protocol/protocol.h"

enum { MOST_FILES = 1024 };

// What one call of the compiler reads. Starts as {0}.
typedef struct {
    const char *folder;                 // in which the application was
    text options;                       // without -I
    string_list searched;               // the folders of -I
    string_list given_names, given;     // the headers that came with the call
    string_list origins, names, wholes; // of its files, from the source on
    size_t number;                      // among the program's units
    bool has_computed_include;
} unit;

static void add_path(text *out, const char *folder, const char *name) {
    text_clear(out);
    if (!os_is_absolute(name)) {
        text_printf(out, "%s/", folder);
    }
    text_add(out, name);
}

static void take_options(unit *u, const char *options) {
    string_list folders = {0};
    text path = {0};
    split_build_options(options, &folders, &u->options);
    for (size_t i = 0; i < folders.count; i++) {
        add_path(&path, u->folder, folders.items[i]);
        string_list_add(&u->searched, path.bytes);
    }
    text_free(&path);
    string_list_free(&folders);
}

// All files lie side by side under names of their own, so that no #include leads out of the folder.
static size_t add_file(unit *u, const char *origin, const char *whole) {
    text name = {0};
    if (u->number > 0) { // the compiler will search the folders of all units
        text_printf(&name, "unit%zu-", u->number + 1);
    }
    for (const char *at = origin + os_folder_length(origin); *at && name.length < 100; at++) {
        text_add_bytes(&name, isalnum((unsigned char)*at) || (*at == '.' && name.length) ? at : "_",
                       1);
    }
    while (name.length == 0 || string_list_find(&u->names, name.bytes) < u->names.count) {
        text_add(&name, "_");
    }
    string_list_add(&u->origins, origin);
    string_list_add(&u->names, name.bytes);
    string_list_add(&u->wholes, whole);
    text_free(&name);
    return u->names.count - 1;
}

static size_t find_on_disk(unit *u, const char *folder, const char *name) {
    text path = {0};
    text ignored = {0};
    add_path(&path, folder, name);
    size_t file = 1;
    while (file < u->origins.count && !(os_is_absolute(u->origins.items[file]) &&
                                        os_same_path(u->origins.items[file], path.bytes))) {
        file++;
    }
    if (file == u->origins.count) {
        file_store files = {0};
        const text_file *const read =
            os_is_stream(path.bytes) ? NULL : store_text(&files, path.bytes, &ignored);
        file = read ? add_file(u, path.bytes, text_string(&read->contents)) : 0;
        store_free(&files);
    }
    text_free(&path);
    text_free(&ignored);
    return file;
}

// The number of the file that an #include in file `from` names, or 0.
static size_t find_header(unit *u, size_t from, const char *name) {
    const size_t given = string_list_find(&u->given_names, name);
    if (given < u->given.count) {
        const size_t known = string_list_find(&u->origins, name);
        return known > 0 && known < u->origins.count ? known
                                                     : add_file(u, name, u->given.items[given]);
    }
    text beside = {0};
    const char *const origin = u->origins.items[from];
    text_add_bytes(&beside, origin, os_folder_length(origin));
    size_t file = os_is_absolute(origin) ? find_on_disk(u, beside.bytes, name) : 0;
    for (size_t i = 0; file == 0 && i <= u->searched.count; i++) {
        file = find_on_disk(u, i < u->searched.count ? u->searched.items[i] : u->folder, name);
    }
    text_free(&beside);
    return file;
}

// What follows the directive, if the line is an #include. Else NULL.
static const char *after_include(const char *line) {
    int length = 0;
    sscanf(line, " # include %n", &length);
    return length > 0 ? line + length : NULL;
}

// Lines keep their numbers.
static void follow_includes(unit *u, size_t file) {
    char *const original = u->wholes.items[file];
    text changed = {0};
    text name = {0};
    char *rest = original;
    for (const char *line = NULL; (line = cut_field(&rest, "\n"));) {
        const char *const opening = after_include(line);
        const bool is_literal = opening && (*opening == '"' || *opening == '<');
        const size_t length = is_literal ? strcspn(opening + 1, "\">") : 0;
        u->has_computed_include |= opening && !is_literal;
        text_clear(&name);
        text_add_bytes(&name, is_literal ? opening + 1 : "", length);
        const size_t header = length > 0 && opening[length + 1] && u->names.count < MOST_FILES
                                  ? find_header(u, file, name.bytes)
                                  : 0;
        if (header > 0) {
            text_printf(&changed, "#include \"%s\"", u->names.items[header]);
        }
        text_printf(&changed, "%s%s", header > 0 ? opening + length + 2 : line, rest ? "\n" : "");
    }
    u->wholes.items[file] = changed.bytes;
    free(original);
    text_free(&name);
}

static json_t *json_clean(const char *value) {
    text clean = {0};
    text_add_clean(&clean, value);
    json_t *const made = json_string(text_string(&clean));
    text_free(&clean);
    return made;
}

static bool keep_unit(archive *s, unit *u, const char *source, json_t *paths, json_t *options) {
    u->number = json_array_size(paths);
    add_file(u, "kernel.cl", source);
    uint64_t hash = 0;
    for (size_t i = 0; i < u->names.count; i++) {
        follow_includes(u, i);
        hash = hash_string(hash_string(hash, u->names.items[i]), u->wholes.items[i]);
    }
    // A name that a macro gives can be found only where the application had it.
    for (size_t i = 0; u->has_computed_include && i <= u->searched.count; i++) {
        const char *const folder = i < u->searched.count ? u->searched.items[i] : u->folder;
        text_printf(&u->options, strchr(folder, ' ') ? " -I \"%s\"" : " -I %s", folder);
    }
    text path = {0};
    bool kept = true;
    for (size_t i = u->names.count; kept && i-- > 0;) {
        text_clear(&path);
        text_printf(&path, "programs/%016" PRIx64 "/%s", hash, u->names.items[i]);
        kept = archive_write(s, path.bytes, u->wholes.items[i], strlen(u->wholes.items[i]));
    }
    json_array_append_new(paths, json_clean(path.bytes));
    json_array_append_new(options, json_clean(text_string(&u->options)));
    text_free(&path);
    return kept;
}

static void unit_clear(unit *u) {
    string_list *const lists[] = {&u->searched, &u->given_names, &u->given,
                                  &u->origins,  &u->names,       &u->wholes};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        string_list_free(lists[i]);
    }
    text_free(&u->options);
    *u = (unit){0};
}

// Those of a linker that bear on the results are options of the compiler too.
static void add_link_options(text *out, const char *options) {
    string_list words = {0};
    string_list_split(&words, options, " \t\r\n");
    for (size_t i = 0; i < words.count; i++) {
        if (strncmp(words.items[i], "-cl-", strlen("-cl-")) == 0) {
            text_join(out, " ", words.items[i]);
        }
    }
    string_list_free(&words);
}

bool sources_keep(archive *s, const text *recipe, json_t *into) {
    json_t *const paths = json_array();
    json_t *const options = json_array();
    text shared = {0};
    unit u = {0};
    bool kept = true;
    part_head head;
    for (size_t at = 0; kept && at < recipe->length; at += sizeof head + head.bytes) {
        memcpy(&head, recipe->bytes + at, sizeof head);
        const char *const string = recipe->bytes + at + sizeof head;
        if (head.kind == PART_FOLDER) {
            u.folder = string;
        } else if (head.kind == PART_OPTIONS) {
            take_options(&u, string);
        } else if (head.kind == PART_HEADER_NAME || head.kind == PART_HEADER) {
            string_list_add(head.kind == PART_HEADER ? &u.given : &u.given_names, string);
        } else if (head.kind == PART_LINK) {
            add_link_options(&shared, string);
        } else {
            kept = keep_unit(s, &u, string, paths, options);
            unit_clear(&u);
        }
    }
    const bool is_one = json_array_size(paths) == 1;
    json_object_set(into, "source", is_one ? json_array_get(paths, 0) : paths);
    if (!is_one) {
        json_object_set(into, "unit-options", options);
    } else if (json_string_length(json_array_get(options, 0)) > 0) {
        text_join(&shared, " ", json_string_value(json_array_get(options, 0)));
    }
    if (shared.length > 0) {
        json_object_set_new(into, "build-options", json_clean(shared.bytes));
    }
    json_decref(paths);
    json_decref(options);
    text_free(&shared);
    return kept;
}
