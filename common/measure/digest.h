// Poisons and checks a device's memory where it is, which is many times faster than the bus. A
// digest depends on every bit and on where that is, and one changed word always changes it.
#pragma once

#include "opencl/kernel.h"

// Less is read back in about the time of a launch, and is not worth building kernels for.
#define LEAST_DIGESTED_BYTES (256 * KIB)

typedef struct {
    kernel digesting, poisoning;
    buffer *totals;            // that the kernels add to
    uint32_t sum, bytes;       // the totals when they were last read
    uint32_t bytes_due, words; // gone through since then by all kernels, and by the digesting one
} digester;

// Builds the kernels, which the scope then owns, and holds them against the host. False, and no
// failure, on a device that cannot build them or gets them wrong: the host must then do their work.
bool digester_open(digester *d, scope *s);

// Spans are of a buffer that kernels can reach, and may have any offset and length.

// Fills the span with one byte, and waits for that.
void digest_poison(digester *d, scope *s, span range, uint8_t poison);

// Takes the span into the next digest.
void digest_add(digester *d, scope *s, span range);

// The digest of what was added since the last call. The scope turns `wrong` unless the kernels,
// those that poisoned too, went through all of their bytes.
uint32_t digest_take(digester *d, scope *s);
