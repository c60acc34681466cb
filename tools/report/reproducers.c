#include "report/page.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "formats/output.h"

#define MOST_PROGRAM_BYTES MIB // more than any page has room for beside the rest

static const char OPENING[] = "// Point: ";

static int by_name(const void *left, const void *right) {
    return compare_naturally(*(char *const *)left, *(char *const *)right);
}

// Other C files in the folder may be private, and are passed over.
static void take_file(reproducers *out, const char *folder, const char *name) {
    text path = {0};
    text_printf(&path, "%s/%s", folder, name);
    FILE *const file = os_is_stream(path.bytes) ? NULL : fopen(path.bytes, "rb");
    char *const content = allocate(MOST_PROGRAM_BYTES + 1, 1);
    const size_t length = file ? fread(content, 1, MOST_PROGRAM_BYTES, file) : 0;
    if (strncmp(content, OPENING, strlen(OPENING)) == 0) {
        output_protect(path.bytes);
        text clean = {0};
        content[length - (content[length - 1] == '\n')] = '\0';
        text hidden = {0};
        text_add_without_home(&hidden, content);
        text_add_clean(&clean, text_string(&hidden));
        text_free(&hidden);
        string_list_add(&out->programs, clean.bytes);
        text_clear(&clean);
        text_add_line(&clean, name);
        string_list_add(&out->names, clean.bytes);
        text_free(&clean);
    }
    if (file) {
        fclose(file);
    }
    free(content);
    text_free(&path);
}

void reproducers_read(reproducers *out, const char *folder) {
    string_list names = {0};
    if (!os_list_folder(folder, &names)) {
        die(EXIT_BAD_INPUT, "cannot read the folder %s: %s", folder, strerror(errno));
    }
    if (names.count > 0) {
        qsort(names.items, names.count, sizeof *names.items, by_name);
    }
    for (size_t i = 0; i < names.count; i++) {
        const char *const dot = strrchr(names.items[i], '.');
        if (dot && strcmp(dot, ".c") == 0) {
            take_file(out, folder, names.items[i]);
        }
    }
    string_list_free(&names);
    if (out->names.count == 0) {
        die(EXIT_BAD_INPUT, "%s has no program that `clsweep reproduce` wrote", folder);
    }
}

void reproducers_free(reproducers *self) {
    string_list_free(&self->names);
    string_list_free(&self->programs);
}

// Whoever files the report must see whether its program shows the fault.
static void tell_what_was_tried(page *p, const char *name, const char *program) {
    static const char TRIED[] = "\n// Tried:";
    const char *at = strstr(program, TRIED);
    text words = {0};
    for (at = at ? at + strlen(TRIED) : NULL; at;) {
        at += strspn(at, " ");
        const size_t length = strcspn(at, "\n");
        text_printf(&words, "%s%.*s", words.length > 0 ? " " : "", (int)length, at);
        at = strncmp(at + length, "\n//  ", 5) == 0 ? at + length + 5 : NULL;
    }
    if (words.length > 0) {
        page_printf(p, "%s", words.bytes);
        complain("%s: %s", name, words.bytes);
    }
    text_free(&words);
}

void write_reproducers(page *p) {
    const reproducers *const all = p->reproducers;
    text left_out = {0};
    if (all->names.count > 0) {
        page_section(p, "Reproducers");
    }
    for (size_t i = 0; i < all->names.count; i++) {
        const size_t length = strlen(all->programs.items[i]);
        if (length < MOST_PROGRAM_BYTES - 1 && p->out.length + length < p->most_bytes) {
            p->form->heading(&p->out, 3, all->names.items[i]);
            tell_what_was_tried(p, all->names.items[i], all->programs.items[i]);
            p->form->code(&p->out, all->programs.items[i], "c");
        } else {
            text_join(&left_out, ", ", all->names.items[i]);
        }
    }
    if (left_out.length > 0) {
        page_printf(p, "Left out for room, and to be attached as files: %s", left_out.bytes);
        complain("the report has no room for %.300s. Attach what is left out.", left_out.bytes);
    }
    text_free(&left_out);
}
