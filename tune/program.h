// The user's kernel as the command line describes it. It lasts as long as the process.
#pragma once

#include "sweep/benchmark.h"
#include "tune/forms.h"
#include "tune/source.h"

enum { MOST_KERNELS = 60 };

// An option that takes one expression.
typedef struct {
    const char *typed; // NULL when it was not given
    expression formula;
    bool follows_tuning;
} typed_formula;

// What --against says. Whatever it leaves out is NULL.
typedef struct {
    const char *typed;
    const char *kernel, *global, *local, *values[MOST_MACROS];
} named_point;

typedef struct {
    // From the options.
    string_list kernels, typed_arguments, typed_requirements;
    const char *build_options, *typed_reference, *save_folder;
    macro_set macros;
    shape_list globals, locals, offsets, reference_globals, reference_locals;
    typed_formula flops, ops, bytes_moved;
    named_point against;
    double tolerance;
    bool round_up;

    // From user_program_load.
    source_file source, reference_source;
    const char *reference; // the kernel's name, or NULL
    argument_form forms[MOST_ARGUMENTS];
    size_t argument_count;
    typed_formula *requirements;
    bool global_states_problem;
    axis axes[MOST_MACROS + 3]; // each macro, the global shapes and the local shapes
    int answers_file;           // see standards.h
    bool in_worker;
} user_program;

// Reads the sources and checks all options. A worker gets the sources from the request's keepsake.
// On refusal, `problem` says why.
bool user_program_load(user_program *program, const char *path, sweep_request *request,
                       text *problem);

// Whether any expression uses the name.
bool user_program_uses(const user_program *program, size_t name);
