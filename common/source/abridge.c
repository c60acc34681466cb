#include "source/abridge.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_text.h"
#include "expression/expression.h"

enum { MOST_NESTING = 16 };

// OPEN is a condition that only the device's compiler can decide. All of its lines stay.
typedef enum { TAKEN, NOT_YET_TAKEN, PASSED, OPEN } branch;

typedef struct {
    string_list names, values; // of the macros so far
    branch branches[MOST_NESTING];
    size_t depth;
} preprocessor;

static bool starts_with(const char *string, const char *start) {
    return strncmp(string, start, strlen(start)) == 0;
}

// NULL for a macro that is not defined, and "?" for one that may be.
static const char *value_of(const preprocessor *self, const char *at, size_t length) {
    for (size_t i = self->names.count; i-- > 0;) {
        if (strlen(self->names.items[i]) == length &&
            strncmp(self->names.items[i], at, length) == 0) {
            return self->values.items[i];
        }
    }
    return isupper((unsigned char)*at) ? NULL : "?";
}

static const char *whether_defined(const preprocessor *self, const char *name) {
    const char *const value = value_of(self, name, c_word_length(name));
    return !value ? "0" : strcmp(value, "?") == 0 ? "?" : "1";
}

static void add_condition(const preprocessor *self, text *out, const char *directive) {
    const char *at = directive + strcspn(directive, " ") + 1;
    if (starts_with(directive, "#ifdef") || starts_with(directive, "#ifndef")) {
        text_printf(out, "%s%s", directive[3] == 'n' ? "!" : "", whether_defined(self, at));
        return;
    }
    for (size_t length = 0; *at; at += MAX(length, 1)) {
        length = c_word_length(at);
        if (starts_with(at, "defined(")) {
            text_add(out, whether_defined(self, at + length + 1));
            length = strcspn(at, ")") + 1;
        } else if (length > 0 && !isdigit((unsigned char)*at)) {
            text_add(out, value_of(self, at, length) ? value_of(self, at, length) : "0");
        } else {
            text_add_bytes(out, at, MAX(length, 1));
        }
    }
}

static branch decide(const preprocessor *self, const char *directive) {
    text condition = {0};
    text ignored = {0};
    expression formula = {0};
    int64_t holds = 0;
    add_condition(self, &condition, directive);
    const bool known = expression_compile(&formula, condition.bytes, &(string_list){0}, &ignored) &&
                       expression_evaluate(&formula, NULL, &holds) == EVALUATED;
    expression_free(&formula);
    text_free(&condition);
    text_free(&ignored);
    return !known ? OPEN : holds ? TAKEN : NOT_YET_TAKEN;
}

static bool is_within(const preprocessor *self, branch kind) {
    for (size_t i = 0; i < self->depth; i++) {
        if (self->branches[i] == kind) {
            return true;
        }
    }
    return false;
}

static void note_macro(preprocessor *self, const char *definition) {
    text name = {0};
    text_add_bytes(&name, definition, c_word_length(definition));
    string_list_add(&self->names, name.bytes);
    string_list_add(&self->values, is_within(self, OPEN) ? "?" : definition + name.length);
    text_free(&name);
}

// Whether the line stays.
static bool take_line(preprocessor *self, const char *line) {
    branch *const inner = &self->branches[MAX(self->depth, 1) - 1];
    bool stays = *inner == OPEN;
    if (starts_with(line, "#if") && self->depth < MOST_NESTING) {
        self->branches[self->depth] = decide(self, line);
        stays = self->branches[self->depth++] == OPEN;
    } else if (starts_with(line, "#el") && !stays) {
        *inner = *inner != NOT_YET_TAKEN ? PASSED : line[3] == 's' ? TAKEN : decide(self, line);
    } else if (starts_with(line, "#endif") && self->depth > 0) {
        self->depth--;
    } else {
        stays = true;
    }
    stays &= !is_within(self, NOT_YET_TAKEN) && !is_within(self, PASSED);
    if (stays && starts_with(line, "#define ")) {
        note_macro(self, line + strlen("#define "));
    }
    return stays;
}

// Turns VECTOR(uint) into uint4, and JOIN(SUM_, WIDTH) into SUM_4.
static void add_written_out(const preprocessor *self, text *out, const char *line) {
    const char *const defined = value_of(self, "WIDTH", strlen("WIDTH"));
    const char *const width = defined ? defined + 1 : NULL;
    size_t length = 0;
    for (const char *at = line; *at && !starts_with(at, " // "); at += MAX(length, 1)) {
        length = c_word_length(at);
        const char *const first = at + length + (at[length] == '(');
        const size_t first_length = c_word_length(first);
        const bool is_vector = starts_with(at, "VECTOR(") && !starts_with(line, "#define VECTOR");
        const bool is_join =
            starts_with(at, "JOIN(") && starts_with(first + first_length, ", WIDTH)");
        if (!width || !(is_vector || is_join)) {
            text_add_bytes(out, at, MAX(length, 1));
            continue;
        }
        const char *const value = value_of(self, first, first_length);
        if (value && *value == ' ') {
            text_add(out, value + 1);
        } else {
            text_add_bytes(out, first, first_length);
        }
        text_add(out, is_vector && strcmp(width, "1") == 0 ? "" : width);
        length = strcspn(at, ")") + 1;
    }
    text_add(out, "\n");
}

// Cuts the lines that stay into definitions, each of which ends where its braces do.
static void cut_into_items(string_list *items, const char *source) {
    preprocessor state = {0};
    string_list lines = {0};
    string_list_split(&lines, source, "\n");
    text item = {0};
    int braces = 0;
    for (size_t i = 0; i < lines.count; i++) {
        char *const line = lines.items[i];
        size_t length = strlen(line);
        const bool goes_on = line[length - 1] == '\\';
        for (; goes_on && length > 3 && strcmp(line + length - 3, "  \\") == 0; length--) {
            memcpy(line + length - 2, "\\", 2);
        }
        if (starts_with(line + strspn(line, " "), "//") || !take_line(&state, line)) {
            continue;
        }
        add_written_out(&state, &item, line);
        for (const char *at = line; *at; at++) {
            braces += (*at == '{') - (*at == '}');
        }
        if (braces == 0 && !goes_on && (item.bytes[0] == '#' || line[length - 1] != ',')) {
            string_list_add(items, item.bytes);
            text_clear(&item);
        }
    }
    text_free(&item);
    string_list_free(&lines);
    string_list_free(&state.names);
    string_list_free(&state.values);
}

// Adds what the item defines. It stays empty for a kernel, and for anything else that must stay.
static void add_defined_name(text *out, const char *item) {
    const char *start = item + strlen("#define ");
    if (!starts_with(item, "#define ")) {
        const char *const end = item + strcspn(item, starts_with(item, "typedef ") ? ";" : "(=");
        for (start = end; start > item && start[-1] != ' ';) {
            start--;
        }
        if (start == item || *item == '#' || starts_with(item, "kernel ")) {
            return;
        }
    }
    text_add_bytes(out, start, c_word_length(start));
}

// A name that ends in a number may also be pasted together from its stem.
static bool is_used(const string_list *items, size_t index) {
    text name = {0};
    text stem = {0};
    add_defined_name(&name, items->items[index]);
    text_printf(&stem, "%.*s##", (int)strcspn(text_string(&name), "0123456789"),
                text_string(&name));
    bool used = name.length == 0;
    for (size_t i = 0; i < items->count && !used; i++) {
        used = i != index &&
               (c_find_word(items->items[i], name.bytes) || strstr(items->items[i], stem.bytes));
    }
    text_free(&name);
    text_free(&stem);
    return used;
}

void abridge_kernel(text *out, const char *source) {
    string_list items = {0};
    cut_into_items(&items, source);
    for (bool dropped = true; dropped;) {
        dropped = false;
        for (size_t i = items.count; i-- > 0;) {
            if (*items.items[i] && !is_used(&items, i)) {
                *items.items[i] = '\0';
                dropped = true;
            }
        }
    }
    for (size_t i = 0; i < items.count; i++) {
        text_add(out, items.items[i]);
    }
    string_list_free(&items);
}
