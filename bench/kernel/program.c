#include "kernel/program.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "kernel/headers.h"
#include "os/os.h"

bool option_globals(const option *self, const char *value, text *problem) {
    return axes_add_globals(&((user_program *)self->target)->axes, value, problem);
}

bool option_locals(const option *self, const char *value, text *problem) {
    return axes_add_locals(&((user_program *)self->target)->axes, value, problem);
}

bool option_macro(const option *self, const char *value, text *problem) {
    return axes_add_macro(&((user_program *)self->target)->axes, value, problem);
}

bool option_bytes_moved(const option *self, const char *value, text *problem) {
    int64_t *const bytes = &((user_program *)self->target)->bytes_moved;
    text_add(problem, "a size in bytes above 0, such as 128M");
    return number_parse(value, bytes) && *bytes > 0;
}

static bool read_source(user_program *program, text *problem) {
    if (!read_source_file(program->path, &program->source)) {
        text_printf(problem, "cannot read %s: %s", program->path, strerror(errno));
    } else if (program->source.length > MOST_SOURCE_BYTES) {
        text_printf(problem, "%s is over the limit of 16 MiB for a source file", program->path);
    } else if (strlen(text_string(&program->source)) != program->source.length) {
        text_printf(problem, "%s holds NUL bytes: save it as UTF-8 text", program->path);
    } else if (strncmp(text_string(&program->source), "\xef\xbb\xbf", 3) == 0) {
        memset(program->source.bytes, ' ', 3); // not every compiler skips a byte-order mark
    }

    return problem->length == 0;
}

static size_t word_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_') {
        length++;
    }
    return length;
}

static bool is_word(const char *at, size_t length, const char *word) {
    return length == strlen(word) && strncmp(at, word, length) == 0;
}

// Adds the word after each "kernel ... void" outside comments, and returns how many there are.
static size_t find_kernels(const char *at, text *names) {
    enum { OUTSIDE, AFTER_KERNEL, AFTER_VOID } state = OUTSIDE;
    size_t count = 0;
    while (at && *at) {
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
            text_printf(names, "%s%.*s", count++ > 0 ? ", " : "", (int)length, at);
            state = OUTSIDE;
        }
        at += MAX(length, 1);
    }
    return count;
}

static bool settle_name(user_program *program, text *problem) {
    const size_t found = find_kernels(text_string(&program->source), &program->found_name);
    if (!program->name && found == 1) {
        program->name = text_string(&program->found_name);
    } else if (!program->name) {
        text_printf(problem, "say which kernel with --kernel NAME. %s has %s", program->path,
                    found > 0 ? text_string(&program->found_name) : "none that is plain to see");
    } else if (!*program->name || program->name[word_length(program->name)]) {
        text_printf(problem, "--kernel takes the name of a function, not '%s'", program->name);
    }
    return problem->length == 0;
}

static bool load_arguments(user_program *program, text *problem) {
    const string_list *const typed = &program->typed_arguments;
    if (typed->count > MOST_ARGUMENTS) {
        text_printf(problem, "the limit is %d --arg options", MOST_ARGUMENTS);
        return false;
    }
    for (size_t i = 0; i < typed->count; i++) {
        if (!argument_parse(&program->arguments[program->argument_count++], typed->items[i],
                            problem)) {
            return false;
        }
        program->hash = hash_string(program->hash, typed->items[i]);
    }
    return true;
}

// So that a build log cites the user's file.
static void name_source(user_program *program) {
    const char *const slash = strrchr(program->path, '/');
    text named = {0};
    text_add(&named, "#line 1 \"");
    for (const char *at = slash ? slash + 1 : program->path; *at; at++) {
        text_add_bytes(&named, isalnum((unsigned char)*at) || strchr(" .-", *at) ? at : "_", 1);
    }
    text_printf(&named, "\"\n%s", text_string(&program->source));
    text_free(&program->source);
    program->source = named;
}

// The start of the keepsake. The source follows it.
typedef struct {
    uint64_t hash;
    int64_t reference_file;
} keepsake_head;

static void leave_keepsake(user_program *program, text *keepsake) {
    program->hash = hash_string(hash_string(program->hash, text_string(&program->source)),
                                program->build_options ? program->build_options : "");
    gather_headers(program->path, text_string(&program->source), &program->headers);
    if (program->headers.length > 0) {
        program->hash = hash_string(program->hash, text_string(&program->headers));
    }
    const keepsake_head head = {program->hash, os_scratch_file()};
    if (head.reference_file < 0) {
        die(EXIT_UNAVAILABLE, "cannot make a temporary file: %s", strerror(errno));
    }
    os_share_with_children((int)head.reference_file);
    text_add_bytes(keepsake, &head, sizeof head);
    text_add(keepsake, text_string(&program->source));
}

bool user_program_load(user_program *program, const char *path, sweep_request *request,
                       text *problem) {
    program->path = duplicate(path);
    if (request->in_worker) {
        text_add(&program->source, request->keepsake.bytes + sizeof(keepsake_head));
    }
    if (!(request->in_worker || read_source(program, problem)) || !settle_name(program, problem) ||
        !load_arguments(program, problem)) {
        return false;
    }
    if (program->axes.globals.count == 0) {
        text_add(problem, "--global is needed: the work-items to launch, such as 1M or 4096x4096");
        return false;
    }
    if (!request->in_worker) {
        leave_keepsake(program, &request->keepsake);
    }
    keepsake_head head;
    memcpy(&head, request->keepsake.bytes, sizeof head);
    program->hash = head.hash;
    program->reference_file = (int)head.reference_file;
    if (strstr(text_string(&program->source), "include")) {
        add_include_folder(program->path, &program->folder);
    }
    name_source(program);
    axes_complete(&program->axes);
    return true;
}

void user_case_params(const user_program *program, const kernel_case *c, text *out) {
    text_add(out, "global=");
    extent_add(out, &c->global);
    text_add(out, " local=");
    extent_add(out, &c->local);
    for (size_t i = 0; i < program->axes.macro_names.count; i++) {
        params_add(out, program->axes.macro_names.items[i], c->values[i]);
    }
    text_printf(out, " source=%012" PRIx64, program->hash >> 16);
}

void user_case_options(const user_program *program, const kernel_case *c, text *out) {
    text_add(out, "-cl-kernel-arg-info");
    if (program->folder.length > 0) {
        text_printf(out, " -I %s", text_string(&program->folder));
        // A driver's cache may know a program by its source and options, and miss an edited header.
        text_printf(out, " -D CLSWEEP_SOURCE=0x%" PRIx64, program->hash);
    }
    for (size_t i = 0; i < program->axes.macro_names.count; i++) {
        text_printf(out, " -D %s=%s", program->axes.macro_names.items[i], c->values[i]);
    }
    if (program->build_options) {
        text_printf(out, " %s", program->build_options);
    }
}

static void add_option(text *out, const char *name, const char *value) {
    text clean = {0};
    text_add_clean(&clean, value);
    text_printf(out, " %s", name);
    text_add_shell_word(out, text_string(&clean));
    text_free(&clean);
}

void user_case_arguments(const user_program *program, const kernel_case *c, text *out) {
    add_option(out, program->path[0] == '-' ? "./" : "", program->path);
    text_printf(out, " --kernel %s --global ", program->name);
    extent_add(out, &c->global);
    text_add(out, " --local ");
    extent_add(out, &c->local);
    for (size_t i = 0; i < program->axes.macro_names.count; i++) {
        text_printf(out, " -D %s=", program->axes.macro_names.items[i]);
        text_add_shell_word(out, c->values[i]);
    }
    for (size_t i = 0; i < program->argument_count; i++) {
        add_option(out, "--arg ", program->arguments[i].typed);
    }
    if (program->build_options) {
        add_option(out, "--build-options ", program->build_options);
    }
    if (program->tolerance > 0) {
        text_printf(out, " --tolerance %.15g", program->tolerance);
    }
    if (program->bytes_moved > 0) {
        text_printf(out, " --bytes-moved %" PRId64, program->bytes_moved);
    }
}
