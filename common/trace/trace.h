// A record of what one point asks of the driver, as statements of C. trace/calls.h adds to it, and
// trace/program.h prints it as a program.
#pragma once

#include "patterns/pattern.h"

// The parts of the program's main function, in order. Those between SETUP and RELEASE make one run.
typedef enum {
    PART_SETUP,
    PART_POISON, // only in a run that is checked
    PART_PREPARE,
    PART_WORK,  // timed
    PART_CHECK, // only in a run that is checked
    PART_TIDY,
    PART_RELEASE,
    PART_COUNT
} trace_part;

typedef struct {
    text code;
    int64_t times; // in a row
} statement;

typedef enum { HOLDS_OBJECT, HOLDS_HOST_MEMORY, HOLDS_SVM } variable_contents;

// One of the program's variables. The trace owns it.
typedef struct variable variable;
struct variable {
    // Statements have the token. The name is chosen last, when the variable's purpose is known.
    char token[16];
    const char *name;
    bool is_named_for_good;
    variable_contents holds;
    bool has_guards;
    trace_part declared_in;
    text creation;     // still to be made, at the first use
    text release;      // empty when it needs none
    variable *mapping; // while it is mapped
};

#define TOKEN_MARK '\1' // followed by the variable's position, and by another

// Starts as {0}, with the first two members. The owner calls trace_free.
typedef struct {
    int64_t guard_bytes;
    spelling spelled; // its `problem` is also the trace's

    trace_part now;
    struct {
        statement *items;
        size_t count;
    } parts[PART_COUNT];
    variable **variables;
    size_t variable_count;
    text sources; // the kernels, as definitions

    variable *second_queue, *staging, *scratch;
    int64_t scratch_bytes;
    int64_t pending, most_pending; // events
    bool may_move_nothing;         // so the program gives a time, and no bandwidth
} trace;

void trace_free(trace *self);

// Adds a statement to the current part, or to another.
void trace_add(trace *self, const char *format, ...) PRINTF_LIKE(2);
void trace_add_to(trace *self, trace_part part, const char *code);

variable *trace_declare(trace *self, const char *name, variable_contents holds);

// The variable's token for a statement, which may first need its creation.
const char *trace_use(trace *self, variable *v);

// Names a variable after its purpose, unless that has been done. Either may be NULL.
void trace_name(variable *v, const char *name);

// Notes that there can be no program, because of `what`. `self` may be NULL.
void trace_refuse(trace *self, const char *what);
