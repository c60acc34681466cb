#include "cli/help.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_WIDTH = 80, HELP_INDENT = 26 };

const option HELP_OPTIONS[] = {
    {.name = "help", .letter = 'h', .help = "Print this help."},
    {.name = "version", .help = "Print the version."},
    {0},
};

// Prints words from column `at`, wrapping to `indent`.
static void print_wrapped(const char *words, int at, int indent) {
    for (bool first = true; *words; first = false) {
        const int length = (int)strcspn(words, " ");
        if (!first && at + 1 + length >= PAGE_WIDTH) {
            at = printf("\n%*s", indent, "") - 1;
        } else if (!first) {
            at += printf(" ");
        }
        at += printf("%.*s", length, words);
        words += length + (words[length] == ' ');
    }
    printf("\n");
}

static void add_option_usage(text *out, const option *o) {
    if (o->letter) {
        text_printf(out, "-%c, ", o->letter);
    }
    text_printf(out, "--%s%s%s", o->name, o->value_name ? " " : "",
                o->value_name ? o->value_name : "");
}

// The pieces of a help page, as one form of output prints them.
typedef struct {
    void (*opening)(const command_line *command);
    void (*section)(const char *title);
    void (*example)(const char *typed, const char *purpose);
    void (*line)(const char *line);
    void (*entry)(const char *usage, const char *help);
} page_form;

static void text_opening(const command_line *command) {
    print_wrapped(command->summary, printf("%s: ", command->name), 2);
}

static void text_section(const char *title) {
    printf("\n%s:\n", title);
}

static void text_example(const char *typed, const char *purpose) {
    printf("  %s\n", typed);
    print_wrapped(purpose, printf("      "), 6);
}

static void text_line(const char *line) {
    if (line[0] == ' ' || !line[0]) {
        puts(line);
    } else {
        print_wrapped(line, printf("  "), 2);
    }
}

static void text_entry(const char *usage, const char *help) {
    const int used = printf("  %s", usage);
    if (used + 2 > HELP_INDENT) {
        printf("\n%*s", HELP_INDENT, "");
    } else {
        printf("%*s", HELP_INDENT - used, "");
    }
    print_wrapped(help, HELP_INDENT, HELP_INDENT);
}

static void print_roff(const char *before, const char *string, const char *after) {
    printf("%s\\&", before);
    for (; *string; string++) {
        static const char SPECIAL[] = "\\-'`";
        static const char *const ESCAPES[] = {"\\e", "\\-", "\\(aq", "\\(ga"};
        const char *const special = strchr(SPECIAL, *string);
        if (special) {
            fputs(ESCAPES[special - SPECIAL], stdout);
        } else {
            putchar(*string);
        }
    }
    printf("%s\n", after);
}

static void man_opening(const command_line *command) {
    char *const page = duplicate(command->name);
    for (char *space = strchr(page, ' '); space; space = strchr(page, ' ')) {
        *space = '-';
    }
    printf(".TH %s 1 \"\" \"clsweep " CLSWEEP_VERSION "\"\n.nh\n.ad l\n.SH NAME\n%s \\- ", page,
           page);
    print_roff("", command->summary, "");
    free(page);
}

static void man_section(const char *title) {
    printf(".SH %s\n", title);
}

static void man_line(const char *line) {
    if (!line[0]) {
        puts(".PP");
    } else {
        print_roff(line[0] == ' ' ? ".nf\n" : "", line, line[0] == ' ' ? "\n.fi" : "");
    }
}

static void man_entry(const char *usage, const char *help) {
    print_roff(".TP\n\\fB", usage, "\\fR");
    print_roff("", help, "");
}

static void print_options(const page_form *form, const option *options) {
    for (const option *o = options; o->name; o++) {
        text usage = {0};
        add_option_usage(&usage, o);
        form->entry(text_string(&usage), o->help);
        text_free(&usage);
    }
}

static void print_page(const command_line *command, const page_form *form) {
    form->opening(command);
    form->section("Examples");
    for (const char *const *example = command->examples; *example; example += 2) {
        form->example(example[0], example[1]);
    }
    form->section("Usage");
    text body = {0};
    text_printf(&body, "%s [OPTION...] %s", command->name,
                command->operands ? command->operands : "");
    if (command->description) {
        text_printf(&body, "\n\n%s", command->description);
    }
    for (char *rest = body.bytes; rest;) {
        form->line(cut_field(&rest, "\n"));
    }
    text_free(&body);
    for (const option_group *group = command->groups; group->options; group++) {
        if (group->options->name) {
            form->section(group->title);
            print_options(form, group->options);
        }
    }
    form->section("Help");
    print_options(form, HELP_OPTIONS);
}

static void print_point_options(const command_line *command) {
    for (const option_group *group = command->groups; group->options; group++) {
        for (const option *o = group->options; o->name; o++) {
            if (o->of_point) {
                printf("%s%s\n", o->name, o->value_name ? "=" : "");
            }
        }
    }
}

_Noreturn void help_answer(const command_line *command, const char *name, const char *form) {
    static const page_form TEXT = {text_opening, text_section, text_example, text_line, text_entry};
    static const page_form MAN = {man_opening, man_section, man_entry, man_line, man_entry};
    if (strcmp(name, "version") == 0) {
        puts("clsweep " CLSWEEP_VERSION);
    } else if (strcmp(form, "text") == 0) {
        print_page(command, &TEXT);
    } else if (strcmp(form, "man") == 0) {
        print_page(command, &MAN);
    } else if (strcmp(form, "bash") == 0) {
        completion_print_bash(command);
    } else if (strcmp(form, "zsh") == 0) {
        completion_print_zsh(command);
    } else if (strcmp(form, "point") == 0) {
        print_point_options(command);
    } else {
        die(EXIT_BAD_INPUT, "--help takes text, man, bash or zsh, not '%s'", form);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        die(EXIT_UNAVAILABLE, "cannot write standard output: %s", strerror(errno));
    }
    _Exit(EXIT_OK);
}
