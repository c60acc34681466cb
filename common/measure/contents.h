// Puts patterns into buffers and checks every byte of them, in a bounded amount of host memory.
#pragma once

#include "opencl/buffer.h"
#include "patterns/pattern.h"

// How the host reaches a device buffer. Host memory is reached directly.
typedef enum {
    BY_TRANSFER,
    BY_MAPPING, // may make the driver keep a copy of the whole buffer on the host
    BY_COPYING, // stores a repeating pattern's start, and spreads it within the device
} access_path;

// The pattern starts at the start of the span.
void contents_store(scope *s, span to, const pattern *data, access_path path);

// A difference turns the scope `wrong`, with the first offset in `what`, both values and how far
// the damage goes. `poison` is the byte that the span held before.
void contents_check(scope *s, span found, const pattern *expected, access_path path,
                    const char *what, uint8_t poison);

// A copy by the host's threads, of which at least one side is on the host.
void contents_relay(scope *s, span from, span to);

// The word at the start of the span. In a C program, patterns have it as `learned`.
uint32_t contents_learn(scope *s, span from);

// Copies the span into host memory, which has no rehearsal.
void contents_fetch(scope *s, span from, void *to);
// And the other way.
void contents_send(scope *s, span to, const void *from);
