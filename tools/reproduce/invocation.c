#include "reproduce/invocation.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"
#include "os/os.h"

static const char *const BENCHMARKS[] = {
#include "benchmarks.inc"
};

static bool is_among(const char *words, const char *name) {
    text spaced = {0};
    text_printf(&spaced, " %s ", name);
    const bool found = !strchr(name, ' ') && strstr(words, spaced.bytes);
    text_free(&spaced);
    return found;
}

void add_sibling(text *out, const char *name) {
    if (!os_program_folder(out)) {
        die(EXIT_UNAVAILABLE, "cannot find the folder of this program: %s", strerror(errno));
    }
    text_printf(out, "/clsweep-%s", name);
}

static int run(const char *const *arguments, const text *input, text *output, text *errors,
               int64_t patience_ns) {
    const int status = os_filter(arguments, input, output, errors, patience_ns);
    if (status == OS_NOT_STARTED) {
        die(EXIT_UNAVAILABLE, "cannot run %s: %s. It belongs in the same folder as clsweep.",
            arguments[0], strerror(errno));
    }
    return status;
}

static void list_point_options(string_list *out, const char *program) {
    text lines = {0};
    run((const char *const[]){program, "--help=point", NULL}, &(text){0}, &lines, &lines,
        INT64_MAX);
    string_list_split(out, text_string(&lines), "\n");
    text_free(&lines);
}

static bool is_listed(const string_list *options, const char *name, bool with_value) {
    text entry = {0};
    text_printf(&entry, "%s%s", name, with_value ? "=" : "");
    const bool found =
        !strchr(name, '=') && string_list_find(options, entry.bytes) < options->count;
    text_free(&entry);
    return found;
}

// A compiler has options that load code and write files.
static bool are_plain_build_options(const char *options) {
    string_list words = {0};
    string_list_split(&words, options, " \t");
    bool plain = !strpbrk(options, "\"'\\@\n\r\v\f");
    for (size_t i = 0; plain && i < words.count; i++) {
        const char *const word = words.items[i];
        const bool is_value = *word != '-' && i > 0 && is_among(" -D -I ", words.items[i - 1]);
        plain = is_value || is_among(" -w -Werror -O0 -O1 -O2 -O3 ", word) ||
                strncmp(word, "-D", 2) == 0 || strncmp(word, "-I", 2) == 0 ||
                strncmp(word, "-cl-", 4) == 0;
    }
    string_list_free(&words);
    return plain;
}

// White space in a macro's value would start another option. --against has it percent-encoded.
static bool is_fit_for_compiler(const char *name, const char *value) {
    const bool is_expression = strncmp(value + strcspn(value, "="), "={", 2) == 0; // gives a number
    return is_among(" define problem ", name) ? !strpbrk(value, " \t\n\r\v\f") || is_expression
           : strcmp(name, "against") == 0
               ? !strpbrk(value, "\t\n\r\v\f") && !strstr(value, "%20") && !strstr(value, "%0")
               : !strstr(name, "build-options") || are_plain_build_options(value);
}

static void add_pair(invocation *out, const char *name, const char *value) {
    string_list_add(&out->names, name);
    string_list_add(&out->values, value);
}

static bool take_options(invocation *out, const string_list *words, text *problem) {
    string_list known = {0};
    list_point_options(&known, out->program.bytes);
    for (size_t i = 1; i < words->count && problem->length == 0; i++) {
        const char *const word = words->items[i];
        const char *const name = strcmp(word, "-D") == 0       ? "define"
                                 : strncmp(word, "--", 2) == 0 ? word + 2
                                                               : "";
        const char *const value = i + 1 < words->count ? words->items[i + 1] : "";
        if (out->runs_users_code && *word && *word != '-' && !os_is_stream(word)) {
            add_pair(out, "", word);
        } else if (is_listed(&known, name, false)) {
            add_pair(out, name, "");
        } else if (!*value || !is_listed(&known, name, true)) {
            text_printf(problem, "its command has '%.100s', which is no part of a point", word);
        } else if (!is_fit_for_compiler(name, value)) {
            text_printf(problem,
                        "its command gives the compiler '%.100s', which could do more "
                        "than define macros and choose OpenCL's options",
                        value);
        } else {
            add_pair(out, name, value);
            i++;
        }
    }
    string_list_free(&known);
    return problem->length == 0;
}

bool invocation_parse(invocation *out, const result *row, text *problem) {
    string_list words = {0};
    const bool is_plain = shell_words_split(&words, row->command);
    for (size_t i = 0; is_plain && i < COUNT_OF(BENCHMARKS); i++) {
        if (strcmp(row->benchmark, BENCHMARKS[i]) == 0 &&
            strncmp(words.items[0], "clsweep-", strlen("clsweep-")) == 0 &&
            strcmp(words.items[0] + strlen("clsweep-"), BENCHMARKS[i]) == 0) {
            add_sibling(&out->program, BENCHMARKS[i]);
        }
    }
    out->runs_users_code = strcmp(row->benchmark, "kernel") == 0;
    if (out->program.length == 0) {
        text_add(problem, "its command is not one that clsweep writes for that benchmark");
    }
    const bool valid = out->program.length > 0 && take_options(out, &words, problem);
    string_list_free(&words);
    return valid;
}

invocation invocation_copy(const invocation *self) {
    invocation copy = {.runs_users_code = self->runs_users_code};
    text_add(&copy.program, self->program.bytes);
    for (size_t i = 0; i < self->names.count; i++) {
        add_pair(&copy, self->names.items[i], self->values.items[i]);
    }
    return copy;
}

void invocation_free(invocation *self) {
    text_free(&self->program);
    string_list_free(&self->names);
    string_list_free(&self->values);
}

size_t invocation_find(const invocation *self, const char *name) {
    return string_list_find(&self->names, name);
}

int64_t invocation_number(const invocation *self, size_t at) {
    int64_t number = 0;
    return at < self->names.count && number_parse(self->values.items[at], &number) ? number
                                                                                   : ABSENT;
}

void invocation_set(invocation *self, size_t at, int64_t number) {
    const char *unit = "";
    for (const char *larger = "K\0M\0G\0"; *larger && number >= KIB && number % KIB == 0;
         larger += 2) {
        number /= KIB;
        unit = larger;
    }
    text spelled = {0};
    text_printf(&spelled, "%" PRId64 "%s", number, unit);
    free(self->values.items[at]);
    self->values.items[at] = spelled.bytes;
}

void invocation_drop(invocation *self, const char *name) {
    const size_t at = invocation_find(self, name);
    string_list *const lists[] = {&self->names, &self->values};
    for (size_t i = 0; i < COUNT_OF(lists) && at < lists[i]->count; i++) {
        free(lists[i]->items[at]);
        memmove(lists[i]->items + at, lists[i]->items + at + 1,
                (--lists[i]->count - at) * sizeof *lists[i]->items);
    }
}

void invocation_add(text *out, const invocation *self) {
    text_add(out, self->program.bytes + os_folder_length(self->program.bytes));
    for (size_t i = 0; i < self->names.count; i++) {
        if (*self->names.items[i]) {
            text_printf(out, " --%s", self->names.items[i]);
        }
        if (*self->values.items[i]) {
            text_add(out, " ");
            text_add_shell_word(out, self->values.items[i]);
        }
    }
}

int invocation_run(const invocation *self, const char *const *more, const text *input, text *output,
                   text *errors, int64_t patience_ns) {
    string_list words = {0};
    text word = {0};
    string_list_add(&words, self->program.bytes);
    // Joined to its option, a value cannot be taken for another one.
    for (size_t i = 0; i < self->names.count; i++) {
        const char *const name = self->names.items[i];
        const char *const value = self->values.items[i];
        text_clear(&word);
        text_printf(&word, "%s%s%s%s", *name ? "--" : "", name, *name && *value ? "=" : "", value);
        string_list_add(&words, word.bytes);
    }
    for (; *more; more++) {
        string_list_add(&words, *more);
    }
    words.items = reallocate(words.items, words.count + 1, sizeof *words.items);
    words.items[words.count] = NULL;
    const int status = run((const char *const *)words.items, input, output, errors, patience_ns);
    string_list_free(&words);
    text_free(&word);
    return status;
}
