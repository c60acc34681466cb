// --save-outputs: a point's outputs as .npy files.
#pragma once

#include "tune/binding.h"

// Writes FOLDER/[PROBLEM-]TITLE-ARGUMENT.npy for each of `outputs` that has data, where ARGUMENT
// is its name, or else counts from 1. A failure is shown, and is an error unless the trial has
// failed already.
void save_outputs(const binding *b, trial *t, const snapshot *outputs, const char *title);
