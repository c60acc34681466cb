#include "case/source.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_text.h"
#include "base/program_marks.h"
#include "os/os.h"

enum { MOST_FILES = 1024 };

static void add_file(program_source *self, const text_file *file) {
    self->files = room_for_one_more(self->files, self->count, sizeof *self->files);
    self->files[self->count++] = file;
}

static void add_folder(program_source *self, const char *path, size_t length) {
    text folder = {0};
    text_printf(&folder, "%.*s", (int)MAX(length, 1), length > 0 ? path : ".");
    if (string_list_find(&self->folders, folder.bytes) == self->folders.count) {
        string_list_add(&self->folders, folder.bytes);
    }
    text_free(&folder);
}

bool source_add_file(program_source *self, const char *path, file_store *files, text *problem) {
    if (self->count == MOST_FILES) {
        text_printf(problem, "the limit is %d files", MOST_FILES);
        return false;
    }
    const text_file *const file = store_text(files, path, problem);
    if (file) {
        add_file(self, file);
        add_folder(self, path, os_folder_length(path));
        self->source_count++;
    }
    return file != NULL;
}

// What follows the directive, if `at` is the start of a line that has it. Else NULL.
static const char *after_directive(const char *at, const char *directive) {
    at += strspn(at, " \t");
    if (*at != '#') {
        return NULL;
    }
    at += 1 + strspn(at + 1, " \t");
    const size_t length = strlen(directive);
    return c_word_length(at) == length && strncmp(at, directive, length) == 0
               ? at + length + strspn(at + length, " \t")
               : NULL;
}

static const char *next_line(const char *at) {
    at += strcspn(at, "\n");
    return at + (*at != '\0');
}

// The file that this line of `includer` includes, or NULL.
static const text_file *find_header(const program_source *self, const text_file *includer,
                                    const char *line, file_store *files) {
    const char *const quoted = after_directive(line, "include");
    if (!quoted || (*quoted != '"' && *quoted != '<')) {
        return NULL;
    }
    const char *const name = quoted + 1;
    const text_file *found = NULL;
    text path = {0};
    text ignored = {0};
    for (size_t i = 0; !found && i <= self->folders.count; i++) {
        text_clear(&path);
        if (i == 0) {
            text_add_bytes(&path, includer->path,
                           os_is_absolute(name) ? 0 : os_folder_length(includer->path));
        } else {
            text_printf(&path, "%s/", self->folders.items[i - 1]);
        }
        text_add_bytes(&path, name, strcspn(name, "\">\n"));
        found = store_text(files, text_string(&path), &ignored);
    }
    text_free(&path);
    text_free(&ignored);
    return found;
}

static bool is_among(const text_file *const *files, size_t count, const text_file *file) {
    bool found = false;
    for (size_t i = 0; i < count && !found; i++) {
        found = files[i] == file ||
                (files[i]->hash == file->hash && os_same_path(files[i]->path, file->path));
    }
    return found;
}

void split_build_options(const char *options, string_list *folders, text *rest) {
    static const char BLANKS[] = " \t\r\n";
    text folder = {0};
    for (const char *at = options; *(at += strspn(at, BLANKS));) {
        const bool is_folder = strncmp(at, "-I", 2) == 0;
        at += is_folder ? 2 + strspn(at + 2, BLANKS) : 0;
        text_clear(&folder);
        text_add(rest, !is_folder && rest->length > 0 ? " " : "");
        for (bool is_quoted = false; *at && (is_quoted || !strchr(BLANKS, *at)); at++) {
            is_quoted ^= *at == '"';
            text_add_bytes(is_folder ? &folder : rest, at, !is_folder || *at != '"');
        }
        if (folder.length > 0) {
            string_list_add(folders, folder.bytes);
        }
    }
    text_free(&folder);
}

static void spell_folders(program_source *self) {
    for (size_t i = 0; i < self->folders.count; i++) {
        const char *const folder = self->folders.items[i];
        text_add(&self->folder_options, " -I ");
        // Drivers split options at spaces, each with its own idea of quotes.
        if (strpbrk(folder, " \t\n\"'\\")) {
            os_plain_name(folder, &self->folder_options);
        } else {
            text_add(&self->folder_options, folder);
        }
    }
}

void source_complete(program_source *self, const char *build_options, file_store *files) {
    string_list given = {0};
    split_build_options(build_options, &given, &self->options);
    for (size_t i = 0; i < MIN(given.count, MOST_FILES); i++) {
        add_folder(self, given.items[i], strlen(given.items[i]));
    }
    string_list_free(&given);
    self->hash = hash_string(0, text_string(&self->options));
    for (size_t i = 0; i < self->count; i++) {
        const text_file *const file = self->files[i];
        self->hash = hash_bytes(self->hash, &file->hash, sizeof file->hash);
        for (const char *line = text_string(&file->contents); *line; line = next_line(line)) {
            const text_file *const header = find_header(self, file, line, files);
            if (header && self->count < MOST_FILES && !is_among(self->files, self->count, header)) {
                add_file(self, header);
            }
        }
    }
    if (source_mentions(self, "include")) {
        spell_folders(self);
    }
}

void source_free(program_source *self) {
    free(self->files);
    string_list_free(&self->folders);
    string_list_free(&self->units);
    text_free(&self->options);
    text_free(&self->folder_options);
}

// With no folder, which may be the user's home.
static void add_line_directive(text *out, const text_file *file, size_t line) {
    text_printf(out, "#line %zu \"", line);
    for (const char *at = file->path + os_folder_length(file->path); *at; at++) {
        text_add_bytes(out, isalnum((unsigned char)*at) || strchr(" .-", *at) ? at : "_", 1);
    }
    text_add(out, "\"\n");
}

static void add_unit_mark(text *out, const program_source *self, size_t source) {
    if (source < self->units.count) {
        text_add(out, UNIT_MARK);
        text_add_line(out, self->units.items[source]);
        text_add(out, "\n");
    }
}

void source_add_code(const program_source *self, text *out) {
    for (size_t i = 0; i < self->source_count; i++) {
        add_unit_mark(out, self, i);
        add_line_directive(out, self->files[i], 1);
        text_printf(out, "%s\n", text_string(&self->files[i]->contents));
    }
}

// Writes out the last of the `depth` files in `open`, each of which includes the next. An #include
// may stand in a branch that is skipped, so a header is written out at each, and keeps itself from
// being read twice as it would in its own file.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the headers are, and no file is open twice
static void add_in_place(const program_source *self, const text_file **open, size_t depth,
                         file_store *files, text *out) {
    const text_file *const file = open[depth - 1];
    bool guarded = false;
    for (const char *line = text_string(&file->contents); *line; line = next_line(line)) {
        const char *const pragma = after_directive(line, "pragma");
        const text_file *const header = find_header(self, file, line, files);
        if (!guarded && pragma && strncmp(pragma, "once", strlen("once")) == 0) {
            const uint64_t mark = file->hash >> 32;
            text_printf(out, "#ifndef ONCE_%" PRIx64 "\n#define ONCE_%" PRIx64 "\n", mark, mark);
            guarded = true;
        } else if (!header) {
            text_printf(out, "%.*s\n", (int)strcspn(line, "\n"), line);
        } else if (!is_among(open, depth, header) && depth < self->count &&
                   out->length <= MOST_TEXT_FILE_BYTES) {
            open[depth] = header;
            add_in_place(self, open, depth + 1, files, out);
        }
    }
    text_add(out, guarded ? "#endif\n" : "");
}

void source_add_standalone(const program_source *self, file_store *files, text *out) {
    const text_file **const open = allocate(self->count, sizeof *open);
    for (size_t i = 0; i < self->source_count; i++) {
        add_unit_mark(out, self, i);
        open[0] = self->files[i];
        add_in_place(self, open, 1, files, out);
    }
    free(open);
}

static bool is_word(const char *at, const char *word) {
    return c_word_length(at) == strlen(word) && strncmp(at, word, strlen(word)) == 0;
}

// The start of the first word from `at` on that is outside comments, or NULL.
static const char *find_word(const char *at) {
    while (at && *at && c_word_length(at) == 0) {
        const bool is_comment = at[0] == '/' && (at[1] == '/' || at[1] == '*');
        at = is_comment ? strstr(at + 2, at[1] == '/' ? "\n" : "*/") : at + 1;
        at = at && is_comment && *at == '*' ? at + 2 : at;
    }
    return at && *at ? at : NULL;
}

static const char *first_word(const text_file *file) {
    return find_word(text_string(&file->contents));
}

static const char *next_word(const char *word) {
    return find_word(word + c_word_length(word));
}

// A kernel's name is the word after "kernel ... void".
void source_find_kernels(const program_source *self, string_list *names) {
    enum { OUTSIDE, AFTER_KERNEL, AFTER_VOID } state = OUTSIDE;
    for (size_t i = 0; i < self->source_count; i++) {
        for (const char *at = first_word(self->files[i]); at; at = next_word(at)) {
            if (is_word(at, "kernel") || is_word(at, "__kernel")) {
                state = AFTER_KERNEL;
            } else if (state == AFTER_KERNEL && is_word(at, "void")) {
                state = AFTER_VOID;
            } else if (state == AFTER_VOID) {
                text name = {0};
                text_add_bytes(&name, at, c_word_length(at));
                string_list_add(names, name.bytes);
                text_free(&name);
                state = OUTSIDE;
            }
        }
    }
}

bool source_mentions(const program_source *self, const char *word) {
    bool found = false;
    for (size_t i = 0; i < self->count && !found; i++) {
        found = strstr(text_string(&self->files[i]->contents), word) != NULL;
    }
    return found;
}

bool source_declares(const program_source *self, const char *word) {
    static const char *const TYPES[] = {"int", "uint", "long", "ulong", "unsigned", "size_t"};
    bool found = false;
    for (size_t i = 0; i < self->count; i++) {
        for (const char *at = first_word(self->files[i]); at; at = next_word(at)) {
            const char *const end = at + c_word_length(at);
            for (size_t t = 0; t < COUNT_OF(TYPES) && is_word(end + strspn(end, " \t"), word);
                 t++) {
                found |= is_word(at, TYPES[t]);
            }
        }
    }
    return found;
}

bool source_find_definition(const program_source *self, const char *name, text *line) {
    for (size_t i = 0; i < self->count; i++) {
        const char *at = text_string(&self->files[i]->contents);
        bool is_default = false;
        for (size_t number = 1; *at; at = next_line(at), number++) {
            const char *const defined = after_directive(at, "define");
            if (defined && is_word(defined, name) && !is_default) {
                add_line_directive(line, self->files[i], number);
                return true;
            }
            const char *const tested = after_directive(at, "ifndef");
            is_default = tested && is_word(tested, name);
        }
    }
    return false;
}
