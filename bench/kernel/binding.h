// Gives a user's kernel its arguments, after checking that they are the ones it declares.
#pragma once

#include "kernel/program.h"
#include "measure/trial.h"

// What a kernel leaves unwritten reads as a huge float, which no tolerance lets through.
enum { USER_POISON = 0x7b };

typedef struct {
    kernel_case which;
    buffer *buffers[MOST_ARGUMENTS];
    buffer *originals[MOST_ARGUMENTS]; // of inout buffers
} binding;

// Sets the arguments of t->kernel. A mismatch is an error that explains itself; a shape that this
// kernel cannot take is a skip.
void binding_set(binding *b, trial *t, const user_program *program);

// Puts the inout buffers back as they were.
void binding_restore(const binding *b, trial *t, const user_program *program);
