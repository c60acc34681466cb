// A point's kernels, built and with their arguments set, and what can be done to those between
// runs.
#pragma once

#include "case/instance.h"
#include "measure/digest.h"
#include "measure/trial.h"
#include "opencl/image.h"
#include "tune/data.h"
#include "tune/snapshot.h"

// What a kernel leaves unwritten reads as a huge real, which no tolerance lets through, or as a
// NaN, which not even a factor of 0 hides.
enum { USER_POISON = 0x7b, NAN_POISON = 0xff };

// One of the case's operands. It is {0} unless the point's launches take it.
typedef struct {
    argument is;
    buffer *memory;   // for an image, the buffer that its pixels pass through
    buffer *inner;    // the part between the guard bands, of which the user's kernel knows nothing
    buffer *original; // of what is restored
    image picture;
    uint64_t contents; // of an input, as buffer.contents
    bool watched;      // it is an output, or the scratch of a case that has none
} slot;

// The trial's scope owns all that it holds.
typedef struct {
    instance which;
    slot *slots;
    size_t count;
    kernel *kernels;
    size_t launches;
    int64_t local_bytes; // the most that one of the kernels needs
    digester *digests;   // optional, and borrowed: without it, poison comes from the host
} binding;

// Builds the kernels and sets their arguments. A mismatch is an error that explains itself; a shape
// that a kernel cannot take is a skip. The binding must not move afterwards.
void binding_open(binding *b, trial *t, const instance *which);

// What a buffer starts with, or should end with.
filled binding_input(const binding *b, size_t index);
filled binding_expectation(const binding *b, size_t index);

// Puts the inout and sum buffers back as they were.
void binding_restore(const binding *b, trial *t);
// Fills an out or a scratch buffer, and does nothing to any other; or fills them all.
void binding_poison_one(const binding *b, trial *t, size_t index, uint8_t poison);
void binding_poison(const binding *b, trial *t, uint8_t poison);

// Enqueues the launches as the trial's timed commands.
void binding_launch(const binding *b, trial *t);
// One launch, untimed, and waits for it.
void binding_run_launch(const binding *b, trial *t, size_t launch);
// Restores, and runs all of them so.
void binding_run(const binding *b, trial *t);

// Each guard band holds one of two values, at first the low one (see input_extreme).
typedef enum { BAND_BEFORE, BAND_AFTER } band;
// Its place and its value. False for an argument that has no guard bands.
bool binding_find_guard(const binding *b, size_t index, band which, bool high, span *where,
                        pattern *data);
void binding_set_guard(const binding *b, trial *t, size_t index, band which, bool high);
void binding_set_guards(const binding *b, trial *t, bool high);

// Copies an image to its buffer, and does nothing to any other argument.
void binding_fetch_image(const binding *b, trial *t, size_t index);

// The buffer as it is now, and as it is expected. Of a sum, only the total.
snapshot binding_fetch(const binding *b, trial *t, size_t index);
snapshot binding_expected(const binding *b, trial *t, size_t index);
// What an in or inout buffer holds before a run.
snapshot binding_original(const binding *b, trial *t, size_t index);
