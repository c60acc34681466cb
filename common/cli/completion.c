#include "cli/help.h"

#include <stdio.h>
#include <string.h>

static void print_function_opening(const command_line *command) {
    putchar('_');
    for (const char *at = command->name; *at; at++) {
        putchar(*at == '-' || *at == ' ' ? '_' : *at);
    }
    puts("() {");
}

static void for_each_option(const command_line *command, void (*print)(const option *)) {
    for (const option_group *group = command->groups; group->options; group++) {
        for (const option *o = group->options; o->name; o++) {
            print(o);
        }
    }
    for (const option *o = HELP_OPTIONS; o->name; o++) {
        print(o);
    }
}

static bool takes_path(const option *o) {
    return strcmp(o->value_name, "FILE") == 0 || strcmp(o->value_name, "FOLDER") == 0;
}

static void print_bash_value(const option *o) {
    if (!o->value_name) {
        return;
    }
    printf("    --%s", o->name);
    if (o->letter) {
        printf(" | -%c", o->letter);
    }
    if (takes_path(o)) {
        puts(") _clsweep_offer_files; return ;;");
    } else {
        printf(") _clsweep_offer '%s'; return ;;\n", o->choices ? o->choices : "");
    }
}

static void print_bash_name(const option *o) {
    printf(" --%s", o->name);
}

void completion_print_bash(const command_line *command) {
    print_function_opening(command);
    puts("    case ${COMP_WORDS[COMP_CWORD - 1]} in");
    for_each_option(command, print_bash_value);
    printf(
        "    esac\n    if [[ ${COMP_WORDS[COMP_CWORD]} == -* ]]; then\n        _clsweep_offer '");
    for_each_option(command, print_bash_name);
    puts("'");
    if (command->operand_choices) {
        printf("    else\n        _clsweep_offer '%s'\n", command->operand_choices);
    } else if (command->operands) {
        puts("    else\n        _clsweep_offer_files");
    }
    puts("    fi\n}");
}

static void print_zsh_option(const option *o) {
    if (o->letter) {
        printf("        '*'{-%c,--%s}'[", o->letter, o->name);
    } else {
        printf("        '*--%s[", o->name);
    }
    // The first sentence is enough for a menu.
    for (const char *at = o->help; *at && !(*at == '.' && (at[1] == ' ' || !at[1])); at++) {
        if (*at == '\'') {
            fputs("'\\''", stdout);
        } else {
            printf("%s%c", strchr("[]\\", *at) ? "\\" : "", *at);
        }
    }
    putchar(']');
    if (o->value_name && o->choices) {
        printf(":%s:(%s)", o->value_name, o->choices);
    } else if (o->value_name) {
        printf(":%s:%s", o->value_name, takes_path(o) ? "_files" : " ");
    }
    puts("' \\");
}

void completion_print_zsh(const command_line *command) {
    print_function_opening(command);
    puts("    _arguments \\");
    for_each_option(command, print_zsh_option);
    if (command->operand_choices) {
        printf("        '*:name:(%s)'", command->operand_choices);
    } else if (command->operands) {
        printf("        '*:file:_files'");
    }
    puts("\n}");
}
