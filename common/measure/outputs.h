// What a point must leave behind. Each run finds its outputs poisoned, and all of them are checked
// after it, with their guard bands. The host checks the first run byte by byte. Where a device then
// has much to go through, it gives the digest of that run, and later runs must have the same.
// So only small outputs and those on the host may change from run to run.
#pragma once

#include "measure/contents.h"
#include "measure/digest.h"
#include "record/sampling.h"

typedef struct {
    span range;   // the rest of its buffer must keep the poison
    pattern data; // with no generator, the benchmark's own steps see to the range
    access_path poison_by, check_by; // choose paths that are not the one being timed
    uint8_t poison;                  // 0 lets the harness choose one that `data` lacks
    const char *name;                // in messages; "the output" by default
} expectation;

// Starts as {0}. The owner frees `items`.
typedef struct {
    expectation *items;
    size_t count;
    bool by_digest; // for those that are on the device
    digester digests;
    proven_run proven;
} output_set;

void outputs_add(output_set *set, expectation output);

// Before and after a run. `serial` is the same for both, and no other run has it. Outputs with no
// generator are passed over unless `by_host`, which also rules the digest out.
void outputs_poison(output_set *set, scope *s, uint32_t serial, bool by_host);
void outputs_check(output_set *set, scope *s, uint32_t serial, bool by_host);

// Goes over to digests, if that pays for runs that move `bytes_moved` and the device can. Either
// `proven` is of an earlier visit to the point, or the outputs are as the host checked them in run
// `serial`, and it is then filled in.
void outputs_use_digest(output_set *set, scope *s, int64_t bytes_moved, uint32_t serial,
                        proven_run *proven);
