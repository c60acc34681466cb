// A case: all that tuning a user's kernel needs, as one value. Nothing in this folder calls OpenCL
// or ends the program.
#pragma once

#include "case/description.h"
#include "case/forms.h"
#include "case/source.h"

enum { MOST_KERNELS = 60, MOST_ARGUMENTS = 256, MOST_CHOICES = 100 };

// An option that takes one expression.
typedef struct {
    char *typed; // NULL when it was not given
    expression formula;
    bool follows_tuning;
} typed_formula;

// A buffer, an image, a value, a sampler or local memory. Launches may share one that has a name.
typedef struct {
    char *name; // or NULL
    argument_form form;
    const setting *said;
    size_t launch; // that gives it, if it has no name
    bool in_tuned, in_reference;
} operand;

#define NULL_OPERAND SIZE_MAX

typedef struct {
    size_t operand;
    argument_form window; // OFFSET[:BYTES] of a sub-buffer, else nothing was typed
} launch_argument;

typedef struct {
    string_list kernels; // several race
    shape_list globals, locals, offsets;
    bool round_up;
    launch_argument *arguments;
    size_t argument_count;
} case_launch;

// A program and its launches, which run in order.
typedef struct {
    program_source source;
    case_launch *launches;
    size_t count;
} routine;

// Its lists of shapes in a row: the first launch's global and local one, then the second's.
static inline shape_list *routine_shapes(const routine *r, size_t at) {
    return at % 2 ? &r->launches[at / 2].locals : &r->launches[at / 2].globals;
}

typedef struct {
    enum { MATCH_VALUES, MATCH_BITS, MATCH_ROUNDING } rule;
    double relative, absolute;
} tolerance;

typedef struct {
    description said;
    uint64_t number;   // for its owner to tell it from others
    file_store *files; // borrowed
    macro_set macros;
    operand *operands;
    size_t operand_count;
    routine tuned, reference; // the second may have no launches
    bool shares_arguments;    // the reference takes those of the one launch
    typed_formula *requirements;
    size_t requirement_count;
    typed_formula flops, ops, bytes_moved;
    tolerance allowed;
    const char *against, *save_folder; // NULL when not given
    char *against_kernel;
    bool global_states_problem;
    // A point is a position in each of so many lists: those of the macros, the first launch's
    // global and local sizes, and those of later launches that have several.
    size_t choice_count;
    char *redefinitions[MOST_MACROS]; // a #line where the source itself defines the macro, or NULL
} kernel_case;
