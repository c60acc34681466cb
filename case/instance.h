// One point of a case, with every macro and size at its value.
#pragma once

#include "case/case.h"

typedef struct {
    extent asked, global; // before and after --round-up
    extent local, offset;
} geometry;

// Borrows from its case.
typedef struct {
    const kernel_case *of;
    bool is_reference;
    bool is_named;      // by --against, as far as that goes
    const char *kernel; // of the first launch
    int64_t at[MOST_CHOICES];
    const char *values[MOST_NAMES]; // NULL for a follower, and for the local size's names
    int64_t numbers[MOST_NAMES];    // for expressions

    // What named buffers follow: the first tuned launch, or a reference in its place.
    geometry lead;
    extent work_items; // what a COUNT of `global` follows

    // The first option whose expression has no value, if any. The sizes then mean nothing.
    const char *faulty_option;
    evaluation fault;
} instance;

// `variant` counts through the reference, if there is one, and then the kernels that race. `at` has
// a position for each of the case's choices.
instance instance_of(const kernel_case *c, int64_t variant, const int64_t *at);

// The point that --reference or --against holds `judged` against.
instance instance_standard(const instance *judged);

typedef struct {
    int64_t total;
    const int64_t *sides;
} group_limits;

// False for what --require rules out, for a shape of `all` or `divisors` that does not fit, and for
// all but one point of the reference in each problem.
bool instance_is_wanted(const kernel_case *c, int64_t variant, const int64_t *at,
                        group_limits most);

const routine *instance_routine(const instance *self);
const char *instance_kernel(const instance *self, size_t launch);
// Notes a fault in `self`.
geometry instance_geometry(instance *self, size_t launch);
// The shape that it has from one of the tuned launches' lists, as that spells it.
const char *instance_shape(const instance *self, const shape_list *list);

void instance_add_value(const instance *self, size_t macro_index, text *out);

// The value of an option's expression, or 0 after noting the fault.
int64_t instance_evaluate(instance *self, const char *option_name, const typed_formula *f);

// Whether an output has nothing to expect, and so needs another point's answer; and whether
// --reference or --against then gives that.
bool instance_needs_answer(const instance *self);
bool instance_has_standard(const instance *self);

// Whether its launches take the operand.
bool instance_takes(const instance *self, size_t index);

// Evaluates and parses one operand, which the caller frees in any event. On failure, `problem` says
// why.
bool instance_argument(const instance *self, size_t index, argument *out, text *problem);
// Of one that is memory.
int64_t instance_bytes(const instance *self, size_t index, const argument *a);

// The part of a buffer that an argument passes.
typedef struct {
    int64_t offset, bytes;
} window;

// `a` is the buffer's. On failure, `problem` says why.
bool instance_window(const instance *self, size_t launch, const launch_argument *given,
                     const argument *a, window *out, text *problem);

// Completes "--option ...".
const char *fault_words(evaluation fault);

// Equal for the instances of one problem, and never 0.
uint64_t instance_problem(const instance *self);
