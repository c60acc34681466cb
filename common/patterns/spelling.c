#include "patterns/spelling.h"

#include <string.h>

#include "base/c_text.h"

void spelling_free(spelling *self) {
    string_list_free(&self->data_files);
    text_free(&self->problem);
    text_free(&self->definitions);
    string_list_free(&self->names);
    string_list_free(&self->bodies);
    string_list_free(&self->of_body);
}

const char *spelling_name(spelling *self, const char *name) {
    text numbered = {0};
    text_add(&numbered, name);
    for (int n = 2; string_list_find(&self->names, numbered.bytes) < self->names.count; n++) {
        text_clear(&numbered);
        text_printf(&numbered, "%s_%d", name, n);
    }
    string_list_add(&self->names, numbered.bytes);
    text_free(&numbered);
    return self->names.items[self->names.count - 1];
}

static const char *define(spelling *self, const char *type, const char *name,
                          const char *parameters, const char *body) {
    const size_t at = string_list_find(&self->bodies, body);
    if (at < self->bodies.count) {
        return self->of_body.items[at];
    }
    name = spelling_name(self, name);
    string_list_add(&self->bodies, body);
    string_list_add(&self->of_body, name);
    text *const out = &self->definitions;
    text head = {0};
    text_printf(&head, "static %s %s(%s) {", type, name, parameters);
    if (!strchr(body, '\n') && head.length + strlen(body) + strlen("  }") <= C_LINE_COLUMNS) {
        text_printf(out, "%s %s }\n", head.bytes, body);
    } else {
        text_printf(out, "%s\n", head.bytes);
        c_add_lines(out, C_INDENT, body);
        text_add(out, "}\n");
    }
    text_free(&head);
    return name;
}

const char *spell_procedure(spelling *self, const char *name, const char *parameters,
                            const char *body) {
    return define(self, "void", name, parameters, body);
}

const char *spell_function(spelling *self, const char *name, const char *format, ...) {
    text body = {0};
    va_list args;
    va_start(args, format);
    text_vprintf(&body, format, args);
    va_end(args);
    name = define(self, "cl_uint", name, "size_t i", body.bytes);
    text_free(&body);
    return name;
}

const char *spell_cycle(spelling *self, const char *name, const void *words, size_t count,
                        const char *before) {
    const size_t word_bytes = sizeof(uint32_t);
    while (count % 2 == 0 && count > 0 &&
           memcmp(words, (const char *)words + count / 2 * word_bytes, count / 2 * word_bytes) ==
               0) {
        count /= 2;
    }
    text list = {0};
    c_add_words(&list, words, count);
    const char *const defined =
        count == 1
            ? spell_function(self, name, "return %s%s;", before, list.bytes)
            : spell_function(self, name,
                             "static const cl_uint words[] = {%s};\nreturn %swords[i %% %zu];",
                             list.bytes, before, count);
    text_free(&list);
    return defined;
}
