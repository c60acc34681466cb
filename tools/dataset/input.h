// What the commands that read result files share: their operands and --where.
#pragma once

#include "cli/options.h"
#include "formats/reader.h"

typedef struct condition condition;

// Starts as {0}. The owner calls input_free.
typedef struct {
    string_list files;
    FILE *stream; // optional: is read from its start in place of the one file
    condition *conditions;
    size_t condition_count;
    size_t file;                            // being read, among `files`
    size_t empty_files, files_with_matches; // with no row at all; with one that meets --where
} input;

// clang-format off
#define WHERE_OPTION(in) \
    {"where", 'w', "NAME=LIST", "Read only rows in which a column, or a name from params, has one " \
     "of these values: benchmark=fill,memset or bytes=1G. NAME!=LIST leaves such rows out. " \
     "'bytes>=1M' compares, as do <, <= and >. May repeat.", option_where, (in)}
// clang-format on
bool option_where(const option *self, const char *value, text *problem);

// Parses the command line and takes its operands as the files, which no output may replace.
// Exits when there are none.
void input_parse(input *in, const command_line *command, int argc, char **argv);

// Passes the rows that meet every --where to `request`, file by file. False after a message on
// standard error.
bool input_read(input *in, const read_request *request);

// Adds names (optional) to a list of needed columns. The reader passes over those of no column.
void add_names(text *out, const string_list *names);

// A file as messages and tables name it.
const char *input_file_name(const input *in, size_t file);

void input_free(input *in);

// The names that a user typed, checked against the rows: a column, or a name from some row's
// params. Starts as {0}; the owner frees `unseen`.
typedef struct {
    string_list unseen;
} name_check;

// Adds each of `names` that is neither a column nor among the space-separated `extras`.
void name_check_add(name_check *check, const string_list *names, const char *extras);
void name_check_see(name_check *check, const result *row);
// Frees the check. False, after a message, when a name was never seen.
bool name_check_finish(name_check *check, const char *extras);
