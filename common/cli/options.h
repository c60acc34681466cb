// Parses a command line by its table.
#pragma once

#include "cli/command_line.h"

// Parsers, by the type of their target.
bool option_flag(const option *self, const char *value, text *problem);    // bool
bool option_string(const option *self, const char *value, text *problem);  // const char *
bool option_each(const option *self, const char *value, text *problem);    // string_list, as given
bool option_words(const option *self, const char *value, text *problem);   // string_list, of a LIST
bool option_count(const option *self, const char *value, text *problem);   // int64_t
bool option_real(const option *self, const char *value, text *problem);    // double, 0 or more
bool option_seconds(const option *self, const char *value, text *problem); // int64_t nanoseconds

// Applies the options in argv[1...] and returns the operands, which the caller frees. Exits after
// --help or --version, and with EXIT_BAD_INPUT after naming a mistake.
string_list command_line_parse(const command_line *command, int argc, char **argv);
