// A user's kernel, built and with its arguments set, and what can be done to those between runs.
#pragma once

#include "measure/trial.h"
#include "opencl/image.h"
#include "tune/cases.h"
#include "tune/snapshot.h"

// What a kernel leaves unwritten reads as a huge float, which no tolerance lets through.
enum { USER_POISON = 0x7b, OTHER_POISON = 0xf4 };

typedef struct {
    buffer *memory;   // for an image, the buffer that its pixels pass through
    buffer *original; // of what is restored
    image picture;
    bool watched; // it is an output, or the scratch of a kernel that has none
} slot;

// The trial's scope owns all that it holds.
typedef struct {
    const user_program *program;
    kernel_case which;
    argument arguments[MOST_ARGUMENTS];
    slot slots[MOST_ARGUMENTS];
    size_t count;
} binding;

// Builds t->kernel and sets its arguments. A mismatch is an error that explains itself; a shape
// that this kernel cannot take is a skip. The binding must not move afterwards.
void binding_open(binding *b, trial *t, const user_program *program, const kernel_case *c);

// Of an argument's random data.
uint32_t binding_seed(size_t index);

// Puts the inout and sum buffers back as they were.
void binding_restore(const binding *b, trial *t);
// Fills the out and scratch buffers.
void binding_poison(const binding *b, trial *t, uint8_t poison);
// Restores, launches and waits, untimed.
void binding_run(const binding *b, trial *t);

// Each guard band holds one of two values, at first the low one (see filling_extreme).
typedef enum { BAND_BEFORE, BAND_AFTER } band;
// Its place and its value. False for an argument that has no guard bands.
bool binding_find_guard(const binding *b, size_t index, band which, bool high, span *where,
                        pattern *data);
void binding_set_guard(const binding *b, trial *t, size_t index, band which, bool high);
void binding_set_guards(const binding *b, trial *t, bool high);
void binding_check_guards(const binding *b, trial *t, bool high);

// Copy an image from and to its buffer, and do nothing to any other argument.
void binding_send_image(const binding *b, trial *t, size_t index);
void binding_fetch_image(const binding *b, trial *t, size_t index);

// The output as it is now, and as --arg expects it. Of a sum, only the total.
snapshot binding_fetch(const binding *b, trial *t, size_t index);
snapshot binding_expected(const binding *b, trial *t, size_t index);

// What an inout buffer holds before a run.
snapshot binding_original(const binding *b, trial *t, size_t index);
