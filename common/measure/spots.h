// Shows that one run did its work, at the cost of a few bytes. A spot is poisoned before the run
// and must hold the right data after it. Each command's last bytes are a spot, so none can be
// dropped or cut short unseen, and one more lies elsewhere each time.
#pragma once

#include "measure/contents.h"

enum { SPOT_BYTES = 16 };

// An output. Before a run the harness poisons it, wholly or in spots, and afterwards checks the
// same bytes. A whole check includes the buffer's guard bands.
typedef struct {
    span range;   // the rest of its buffer must keep the poison
    pattern data; // with no generator, the benchmark's `verify` checks the range itself
    access_path poison_by, check_by; // choose paths that are not the one being timed
    uint8_t poison;                  // 0 lets the harness choose one that `data` lacks
    const char *name;                // in messages; "the output" by default
    int64_t command_bytes;           // where several commands each write this much of it
} expectation;

// Both pass over outputs with no generator. `serial` is new for each run, and the same for both.
void spots_poison(scope *s, const expectation *outputs, size_t count, uint32_t serial);
void spots_check(scope *s, const expectation *outputs, size_t count, uint32_t serial);

// The spot that ends `bytes` bytes, counted from their start, which is a multiple of SPOT_BYTES.
span last_spot(span range);
