// Finds what a point does besides turning its inputs into its outputs: whether it goes outside its
// buffers, changes an input, has a race, or reads memory that nothing has set.
#pragma once

#include "tune/binding.h"

// The trial's scope owns all that it holds.
typedef struct {
    binding *bound;
    digester digests;
    kernel soiling;           // of local memory; has no handle if the point uses none
    uint64_t inputs, outputs; // their digests: as they were sent, and after the first run
} auditor;

// Once the binding is open, and before anything has run. It must not move afterwards.
void audit_open(auditor *a, binding *b, trial *t);

// Leaves this byte all over local memory, as far as a kernel can.
void audit_soil(const auditor *a, trial *t, uint8_t with);

// Each turns the trial `wrong` if something was written there.
void audit_guards(const auditor *a, trial *t, bool high);
void audit_inputs(auditor *a, trial *t);

// `found` has the watched buffers as the run just now left them, after USER_POISON, a soil of 0,
// and low guard bands. Runs again with all three otherwise, and marks in `found` what the kernels
// left alone. Turns the trial `wrong` if an output changes; scratch that does is no longer watched.
void audit_outputs(auditor *a, trial *t, snapshot *found);

// Whether the watched buffers hold every bit that they held then.
bool audit_outputs_are_the_same(auditor *a, trial *t);
