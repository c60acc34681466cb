// Runs a kernel again, untimed, with other poison and other guard bands, to learn what its outputs
// depend on besides its inputs.
#pragma once

#include "tune/binding.h"

// `found` has the watched arguments as one run left them, after USER_POISON and between low guard
// bands, which are low again afterwards. Marks in it what the kernel left alone. Turns the trial
// `wrong` if an output depends on bytes beyond a buffer, or changes from run to run; scratch that
// does is no longer watched. Returns whether the kernel reads what out or scratch buffers held.
bool audit_outputs(binding *b, trial *t, snapshot *found);
