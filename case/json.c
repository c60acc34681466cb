#include "case/json.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "os/os.h"

// ---- Reading

typedef struct {
    description *out;
    text place;    // of the value at hand
    setting where; // its launch
    text *problem;
} case_reader;

static bool refuse(const case_reader *r, const char *cause) {
    text_printf(r->problem, "%s: %s", text_string(&r->place), cause);
    return false;
}

// Ends the place where it had this length.
static void leave(case_reader *r, size_t length) {
    r->place.bytes[r->place.length = length] = '\0';
}

static void add_folder_for(const case_reader *r, const char *path, text *out) {
    text_add_bytes(out, r->out->path, os_is_absolute(path) ? 0 : os_folder_length(r->out->path));
}

// All else stays as it was typed, since that is part of the case's hash.
static void rebase_build_options(const case_reader *r, const char *typed, text *out) {
    const char *const quote =
        strcspn(r->out->path, " \t") < os_folder_length(r->out->path) ? "\"" : "";
    for (const char *at = typed; *at;) {
        const bool is_folder = strncmp(at, "-I", 2) == 0 && (at == typed || strchr(" \t", at[-1]));
        const size_t length = is_folder ? 2 + strspn(at + 2, " \t") : 1;
        text_add_bytes(out, at, length);
        at += length;
        if (is_folder && *at && !os_is_absolute(at + (*at == '"'))) {
            text_printf(out, "%s%.*s%s", quote, (int)os_folder_length(r->out->path), r->out->path,
                        quote);
        }
    }
}

// Adds the value, with the file's folder ahead of each path in it.
static void rebase(const case_reader *r, const case_key *key, const char *typed, text *out) {
    if (key->field == FIELD_BUILD_OPTIONS) {
        rebase_build_options(r, typed, out);
        return;
    }
    if (key->field == FIELD_SOURCE || key->field == FIELD_BINARY ||
        key->field == FIELD_SAVE_OUTPUTS ||
        (key->field == FIELD_KERNEL && key->of_reference && strchr(typed, ':'))) {
        add_folder_for(r, typed, out);
    }
    for (const char *at = NULL;
         (key->field == FIELD_ARG || key->field == FIELD_BUFFER) && (at = strstr(typed, ":@"));) {
        text_add_bytes(out, typed, (size_t)(at - typed) + 2);
        typed = at + 2;
        if (*typed && *typed != ':') {
            add_folder_for(r, typed, out);
        }
    }
    text_add(out, typed);
}

// A number may stand for the string that spells it.
static bool spell(const json_t *value, text *out) {
    if (json_is_integer(value)) {
        text_printf(out, "%lld", (long long)json_integer_value(value));
    } else if (json_is_real(value)) {
        char *const digits = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        text_add(out, digits ? digits : "");
        free(digits);
    } else if (json_is_string(value)) {
        text_add(out, json_string_value(value));
    }
    return json_is_number(value) || json_is_string(value);
}

// `name` is that of a macro or a buffer, or NULL.
static bool add_setting(case_reader *r, const case_key *key, const char *name,
                        const json_t *value) {
    const bool takes_list = key->form == TAKES_LIST || key->field == FIELD_MACRO;
    text typed = {0};
    text_printf(&typed, "%s%s", name ? name : "", name ? "=" : "");
    bool valid = key->form == TAKES_FLAG
                     ? json_is_boolean(value)
                     : spell(value, &typed) || (takes_list && json_is_array(value));
    for (size_t i = 0; valid && i < json_array_size(value); i++) {
        text_add(&typed, i > 0 ? "," : "");
        valid = spell(json_array_get(value, i), &typed);
    }
    text_add(&typed, json_is_true(value) ? "true" : json_is_false(value) ? "false" : "");
    if (!valid) {
        refuse(r, key->form == TAKES_FLAG ? "expected true or false"
                  : takes_list            ? "expected a string, a number, or an array of those"
                                          : "expected a string or a number");
    } else if (r->out->count == MOST_SETTINGS) {
        valid = refuse(r, "the limit is 16384 values in a case");
    } else {
        text rebased = {0};
        rebase(r, key, text_string(&typed), &rebased);
        setting said = r->where;
        said.key = key;
        said.value = (char *)text_string(&rebased);
        said.place = r->place.bytes;
        description_add(r->out, said);
        text_free(&rebased);
    }
    text_free(&typed);
    return valid;
}

static bool read_value(case_reader *r, const case_key *key, json_t *value) {
    const size_t length = r->place.length;
    bool valid = true;
    if (key->form == TAKES_NAMES) {
        if (!json_is_object(value)) {
            return refuse(r, "expected an object, such as {\"NAME\": \"...\"}");
        }
        for (void *at = json_object_iter(value); valid && at;
             at = json_object_iter_next(value, at)) {
            const char *const name = json_object_iter_key(at);
            text_printf(&r->place, ".%.100s", name);
            valid = strchr(name, '=') ? refuse(r, "a name cannot hold =")
                                      : add_setting(r, key, name, json_object_iter_value(at));
            leave(r, length);
        }
        return valid;
    }
    if (key->form != TAKES_EACH || !json_is_array(value)) {
        return add_setting(r, key, NULL, value);
    }
    for (size_t i = 0; valid && i < json_array_size(value); i++) {
        text_printf(&r->place, "[%zu]", i);
        valid = add_setting(r, key, NULL, json_array_get(value, i));
        leave(r, length);
    }
    return valid;
}

static bool refuse_key(const case_reader *r, bool in_launch) {
    refuse(r, in_launch ? "a launch has no such key. It takes"
                        : "there is no such key. A case takes version, launches,");
    const char *separator = " ";
    for (const case_key *key = CASE_KEYS; key->name; key++) {
        const bool has_plural =
            key->help && (key->field == FIELD_ARG || key->field == FIELD_BUFFER);
        if (key->in_launch == in_launch && !has_plural) {
            text_printf(r->problem, "%s%s", separator, key->name);
            separator = ", ";
        }
    }
    return false;
}

static bool read_launch(case_reader *r, json_t *launch, bool needs_kernel) {
    if (!json_is_object(launch)) {
        return refuse(r, "expected an object, with the keys kernel, global, local and args");
    }
    const size_t length = r->place.length;
    bool valid = true;
    for (void *at = json_object_iter(launch); valid && at; at = json_object_iter_next(launch, at)) {
        const char *const name = json_object_iter_key(at);
        const case_key *const key = case_key_named(name, true);
        text_printf(&r->place, ".%.100s", name);
        valid = key ? read_value(r, key, json_object_iter_value(at))
                    : strcmp(name, "comment") == 0 || refuse_key(r, true);
        leave(r, length);
    }
    return valid &&
           (!needs_kernel || json_object_get(launch, "kernel") || refuse(r, "it names no kernel"));
}

static bool read_launches(case_reader *r, const json_t *launches, bool of_reference) {
    const size_t count = json_array_size(launches);
    if (count == 0 || count > MOST_LAUNCHES) {
        return refuse(r, "expected an array of 1 to 256 launches");
    }
    const size_t length = r->place.length;
    bool valid = true;
    for (size_t i = 0; valid && i < count; i++) {
        r->where = (setting){.of_reference = of_reference, .launch = i, .is_numbered = true};
        text_printf(&r->place, "[%zu]", i);
        valid = read_launch(r, json_array_get(launches, i), of_reference || count > 1);
        leave(r, length);
    }
    r->where = (setting){0};
    return valid;
}

static bool read_key(case_reader *r, const char *name, json_t *value) {
    static const char *const REMARKS[] = {"version", "$schema", "comment", "recorded"};
    for (size_t i = 0; i < COUNT_OF(REMARKS); i++) {
        if (strcmp(name, REMARKS[i]) == 0) {
            return true;
        }
    }
    const bool of_reference = strcmp(name, "reference") == 0 && !json_is_string(value);
    if (of_reference || strcmp(name, "launches") == 0) {
        return read_launches(r, value, of_reference);
    }
    const case_key *const key = case_key_named(name, false);
    return key ? read_value(r, key, value) : refuse_key(r, false);
}

// The version comes first, since a later one may have other keys.
static bool read_case(case_reader *r, json_t *root) {
    if (!json_is_object(root)) {
        return refuse(r, "a case is one object, between { and }");
    }
    const json_t *const version = json_object_get(root, "version");
    if (json_integer_value(version) != CASE_VERSION) {
        text_add(&r->place, ": version");
        return refuse(r, json_number_value(version) > CASE_VERSION
                             ? "the file is newer than this clsweep, which reads version 1"
                             : "expected \"version\": 1");
    }
    const size_t length = r->place.length;
    bool valid = true;
    for (void *at = json_object_iter(root); valid && at; at = json_object_iter_next(root, at)) {
        text_printf(&r->place, ": %.100s", json_object_iter_key(at));
        valid = read_key(r, json_object_iter_key(at), json_object_iter_value(at));
        leave(r, length);
    }
    return valid;
}

bool description_from_json(description *out, const char *path, const char *json, text *problem) {
    out->path = duplicate(path);
    json_error_t error;
    json_t *const root = json_loads(json, JSON_REJECT_DUPLICATES, &error);
    if (!root) {
        text_printf(problem, "%s: line %d, column %d: %s", path, error.line, error.column,
                    error.text);
        return false;
    }
    case_reader r = {.out = out, .problem = problem};
    text_add(&r.place, path);
    const bool valid = read_case(&r, root);
    text_free(&r.place);
    json_decref(root);
    return valid;
}

// ---- Writing

// The member of that name, which `make` makes if there is none.
static json_t *member(json_t *object, const char *name, json_t *(*make)(void)) {
    if (!json_object_get(object, name)) {
        json_object_set_new(object, name, make());
    }
    return json_object_get(object, name);
}

// A list that was given in parts becomes one.
static void set_string(json_t *object, const char *name, const char *value, bool is_list) {
    const char *const earlier = is_list ? json_string_value(json_object_get(object, name)) : NULL;
    json_object_set_new(object, name,
                        earlier ? json_sprintf("%s,%s", earlier, value) : json_string(value));
}

static void write_setting(json_t *root, const setting *said) {
    const case_key *key = said->key;
    json_t *object = root;
    for (const case_key *other = CASE_KEYS; other->name; other++) {
        key = other->in_launch && other->field == key->field ? other : key;
    }
    if (key->in_launch) {
        json_t *const launches =
            member(root, said->of_reference ? "reference" : "launches", json_array);
        while (json_array_size(launches) <= said->launch) {
            json_array_append_new(launches, json_object());
        }
        object = json_array_get(launches, said->launch);
    }
    if (key->form == TAKES_NAMES) {
        char *const copy = duplicate(said->value);
        char *value = copy;
        const char *const name = cut_field(&value, "=");
        set_string(member(root, key->field == FIELD_BUFFER ? "buffers" : key->name, json_object),
                   name, value ? value : "1", key->field == FIELD_MACRO);
        free(copy);
    } else if (key->form == TAKES_EACH) {
        json_array_append_new(member(object, key->name, json_array), json_string(said->value));
    } else if (key->form == TAKES_FLAG) {
        json_object_set_new(object, key->name, json_boolean(strcmp(said->value, "true") == 0));
    } else {
        set_string(object, key->name, said->value, key->form == TAKES_LIST && !said->of_reference);
    }
}

bool description_to_json(const description *self, text *out, text *problem) {
    json_t *const root = json_pack("{s:i}", "version", CASE_VERSION);
    // Sources first, as a reader looks for them there.
    for (size_t i = 0; i < 2 * self->count && problem->length == 0; i++) {
        const setting *const said = &self->items[i % self->count];
        if (!is_utf8(said->value)) {
            text_printf(problem, "a case file cannot hold '%s', which is not UTF-8", said->value);
        } else if ((said->key->field == FIELD_SOURCE) == (i < self->count)) {
            write_setting(root, said);
        }
    }
    char *const json = json_dumps(root, JSON_INDENT(2));
    text_printf(out, "%s\n", json ? json : "");
    free(json);
    json_decref(root);
    return problem->length == 0;
}
