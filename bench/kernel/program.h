// The user's kernel as the command line describes it. It lasts as long as the process.
#pragma once

#include "kernel/arguments.h"
#include "kernel/cases.h"
#include "sweep/benchmark.h"

enum { MOST_ARGUMENTS = 64 };

typedef struct {
    // From the options.
    const char *name, *build_options;
    kernel_axes axes;
    string_list typed_arguments;
    double tolerance;
    int64_t bytes_moved; // 0: count the buffers

    // From user_program_load.
    char *path;
    text source, headers, found_name;
    text folder; // for -I, where the source includes anything
    argument arguments[MOST_ARGUMENTS];
    size_t argument_count;
    uint64_t hash;      // of all that defines the work, other than the axes
    int reference_file; // where first points leave their output, for later ones and later workers
} user_program;

// Option parsers whose target is a user_program.
bool option_globals(const option *self, const char *value, text *problem);
bool option_locals(const option *self, const char *value, text *problem);
bool option_macro(const option *self, const char *value, text *problem);
bool option_bytes_moved(const option *self, const char *value, text *problem);

// Reads the source and the arguments. A worker gets the source from the request's keepsake, since
// the file may have changed. On refusal, `problem` says why.
bool user_program_load(user_program *program, const char *path, sweep_request *request,
                       text *problem);

// Add one case as `params`, as options for the compiler, and as arguments for `command`.
void user_case_params(const user_program *program, const kernel_case *c, text *out);
void user_case_options(const user_program *program, const kernel_case *c, text *out);
void user_case_arguments(const user_program *program, const kernel_case *c, text *out);
