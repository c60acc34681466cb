// A command line described to people: as --help, as a manual page, and as shell completion.
#pragma once

#include "cli/command_line.h"

// --help and --version, which every command has. Their `parse` is NULL.
extern const option HELP_OPTIONS[];

// Answers the option called `name` on standard output and exits. --help=FORM chooses among text,
// man, bash and zsh. The form `point` is for programs: a line for each option that is `of_point`,
// with = after the name if it takes a value.
_Noreturn void help_answer(const command_line *command, const char *name, const char *form);

// Shell functions called _clsweep_NAME that complete the command (completion.c).
void completion_print_bash(const command_line *command);
void completion_print_zsh(const command_line *command);
