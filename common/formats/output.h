// Opens every file that a command writes. An output's folders are made. Unless --overwrite is
// given, it never replaces one of the command's inputs, or a result file whose rows would be lost.
#pragma once

#include "cli/command_line.h"
#include "os/os.h"

// clang-format off
#define OVERWRITE_OPTION \
    {"overwrite", 0, NULL, "Let an output replace an input, or a result file whose rows are then " \
     "lost.", option_overwrite}
// clang-format on
bool option_overwrite(const option *self, const char *value, text *problem);
bool output_overwrites(void);

// Names a file that this process reads. "-" is standard input.
void output_protect(const char *input);

// False, with errno, when the folder that holds `path` cannot be made.
bool output_make_folders(const char *path);

// These return EXIT_OK, or else a status with its message in `problem`, and the old file as it was.
// output_commit closes the draft either way.
exit_status output_open(os_draft *draft, const char *path, text *problem);
exit_status output_commit(os_draft *draft, const char *path, text *problem);

// The rest end the program instead.

// Refuses now what output_open would refuse after long work.
void output_check(const char *path);

// Replaces `path`, where "-" is standard output.
void output_write(const char *path, const text *content);

// The same for an output that `fill` streams rows into, from files that may include `path`. It may
// replace a result file all of whose rows it has, and those who add rows to that file wait for it.
// `fill` returns false to leave the file as it was.
void output_write_rows(const char *path, bool (*fill)(FILE *stream, void *context), void *context);
