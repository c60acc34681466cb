// A command's options as one table, which drives parsing, --help, the manual page and completion.
#pragma once

#include "base/text.h"

typedef struct option_entry option;

// Stores `value` in self->target. On refusal, says in `problem` what the option takes: "a whole
// number from 1 to 9".
typedef bool (*option_parser)(const option *self, const char *value, text *problem);

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tables give the members in this order
struct option_entry {
    const char *name;
    char letter;            // or 0
    const char *value_name; // NULL for a flag; FILE and FOLDER complete as such
    const char *help;
    option_parser parse;
    void *target;
    const char *choices; // words to complete, separated by spaces
    int64_t least, most; // for option_count
    // It says which point to run, and does nothing else. Only such options are taken from a row's
    // `command`, which may be a stranger's.
    bool of_point;
};

typedef struct {
    const char *title;
    const option *options; // ends with {0}
} option_group;

typedef struct {
    const char *name;            // as typed: "clsweep-fill", "clsweep best"
    const char *operands;        // "FILE...", or NULL when it takes none
    const char *summary;         // one line
    const char *const *examples; // pairs of command and purpose; ends with NULL
    const char *description;     // paragraphs between empty lines; indented lines stay as they are
    const char *operand_choices; // words to complete; NULL completes file names
    const option_group *groups;  // ends with {0}
} command_line;
