#include "tune/source.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "tune/headers.h"

static void prepare_for_compiler(source_file *self) {
    const char *const slash = strrchr(self->path, '/');
    text_add(&self->named, "#line 1 \"");
    for (const char *at = slash ? slash + 1 : self->path; *at; at++) {
        text_add_bytes(&self->named, isalnum((unsigned char)*at) || strchr(" .-", *at) ? at : "_",
                       1);
    }
    text_printf(&self->named, "\"\n%s", text_string(&self->code));
    if (strstr(text_string(&self->code), "include")) {
        add_include_folder(self->path, &self->folder);
    }
}

bool source_read(source_file *out, const char *path, text *problem) {
    out->path = duplicate(path);
    if (!read_source_file(path, &out->code)) {
        text_printf(problem, "cannot read %s: %s", path, strerror(errno));
    } else if (out->code.length > MOST_SOURCE_BYTES) {
        text_printf(problem, "%s is over the limit of 16 MiB for a source file", path);
    } else if (strlen(text_string(&out->code)) != out->code.length) {
        text_printf(problem, "%s holds NUL bytes: save it as UTF-8 text", path);
    } else {
        if (strncmp(text_string(&out->code), "\xef\xbb\xbf", 3) == 0) {
            memset(out->code.bytes, ' ', 3); // not every compiler skips a byte-order mark
        }
        gather_headers(path, text_string(&out->code), &out->headers);
        out->hash =
            hash_string(hash_string(0, text_string(&out->code)), text_string(&out->headers));
        prepare_for_compiler(out);
        return true;
    }
    return false;
}

void source_keep(const source_file *self, text *keepsake) {
    text_add_bytes(keepsake, &self->hash, sizeof self->hash);
    text_add_bytes(keepsake, text_string(&self->code), self->code.length + 1);
}

const char *source_recall(source_file *out, const char *path, const char *keepsake) {
    out->path = duplicate(path);
    memcpy(&out->hash, keepsake, sizeof out->hash);
    text_add(&out->code, keepsake + sizeof out->hash);
    prepare_for_compiler(out);
    return keepsake + sizeof out->hash + out->code.length + 1;
}

size_t word_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_') {
        length++;
    }
    return length;
}

static bool is_word(const char *at, size_t length, const char *word) {
    return length == strlen(word) && strncmp(at, word, length) == 0;
}

// A kernel's name is the word after "kernel ... void" outside comments.
void source_find_kernels(const source_file *self, string_list *names) {
    enum { OUTSIDE, AFTER_KERNEL, AFTER_VOID } state = OUTSIDE;
    for (const char *at = text_string(&self->code); at && *at;) {
        const size_t length = word_length(at);
        if (strncmp(at, "//", 2) == 0 || strncmp(at, "/*", 2) == 0) {
            at = strstr(at + 2, at[1] == '/' ? "\n" : "*/");
            at = at && *at == '*' ? at + 2 : at;
            continue;
        }
        if (is_word(at, length, "kernel") || is_word(at, length, "__kernel")) {
            state = AFTER_KERNEL;
        } else if (state == AFTER_KERNEL && is_word(at, length, "void")) {
            state = AFTER_VOID;
        } else if (state == AFTER_VOID && length > 0) {
            text name = {0};
            text_add_bytes(&name, at, length);
            string_list_add(names, name.bytes);
            text_free(&name);
            state = OUTSIDE;
        }
        at += MAX(length, 1);
    }
}

bool source_mentions(const source_file *self, const char *word) {
    return strstr(text_string(&self->code), word) || strstr(text_string(&self->headers), word);
}
