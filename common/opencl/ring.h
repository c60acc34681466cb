// Moves a span to or from the device through a ring of pinned slots, so that the host works on one
// slot while the others are on the bus. Both functions return when all has arrived.
#pragma once

#include "opencl/buffer.h"

// Fills or consumes `bytes` bytes of host memory, which stand `position` bytes into the span.
typedef struct {
    void (*handle)(scope *s, void *context, int64_t position, int64_t bytes, void *memory);
    void *context;
    bool uniform; // every piece to send is the same, so one slot is filled once
} piece_handler;

void ring_send(scope *s, span to, const piece_handler *producer);
void ring_receive(scope *s, span from, const piece_handler *consumer);

// Overwrites the slots that moving `bytes` would use. They may still hold the right answer, which
// would hide a read that never happened.
void ring_wipe(scope *s, int64_t bytes, uint8_t with);

// How much each command moves, of `bytes` in all.
int64_t ring_piece_bytes(const device_info *device, int64_t bytes);

// The most that the ring takes of the host's memory, on any device and on this one.
#define RING_BYTES (16 * MIB * RING_SLOTS)
int64_t ring_most_bytes(const device_info *device);

// The ring's pinned memory, for other uses between passages. It grows to `bytes`, and no further,
// so that a small point needs little. NULL after a failure.
unsigned char *ring_memory(scope *s, int64_t bytes);
