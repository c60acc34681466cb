// A hash of all that defines a point's work and its verdict, other than its axes. `compare` matches
// rows by it, so it must stay the same for a case that an earlier release could express.
#pragma once

#include "case/instance.h"

// The part that a case's points share. The owner frees `conditions`.
typedef struct {
    uint64_t code;
    text conditions;
} case_signature;

case_signature case_sign(const kernel_case *c);

// With the contents of the point's data files.
uint64_t hash_of_work(const instance *self, const case_signature *signature);
