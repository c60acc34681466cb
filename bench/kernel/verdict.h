// Holds the outputs of a user's kernel against expected files, or else against the first point
// that ran on this device with this global size.
#pragma once

#include "kernel/binding.h"

// Turns the trial `wrong`, or notes it `unverified` when an output had nothing to be held against.
void verdict_on_outputs(const binding *b, trial *t, const user_program *program);
