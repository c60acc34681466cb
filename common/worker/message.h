// What a worker tells its supervisor, and how that crosses a byte stream. A worker shares its
// memory with the driver, so nothing it sends is trusted before it has been checked.
#pragma once

#include "device/device.h"
#include "record/fitting.h"
#include "record/outcome.h"

typedef enum {
    MESSAGE_PROGRESS, // phase
    MESSAGE_SAY,      // lines
    MESSAGE_SAMPLES,  // samples
    MESSAGE_FIT,      // fit: with which the point is about to run
    MESSAGE_OUTCOME,  // outcome
    MESSAGE_PLATFORM, // lines: the name of the one being listed
    MESSAGE_DEVICE,   // device
    MESSAGE_DONE,     // nothing: a listing or a preparation is complete
    MESSAGE_KIND_COUNT
} message_kind;

enum { MESSAGE_SAMPLE_COUNT = 128, MESSAGE_TEXT_BYTES = 4000 };

typedef struct {
    uint32_t mark;
    uint16_t kind;
    uint16_t length; // of the body that is in use
    union {
        uint32_t phase;
        char lines[MESSAGE_TEXT_BYTES];
        sample samples[MESSAGE_SAMPLE_COUNT];
        fitting fit;
        outcome outcome;
        device_info device;
    } body;
} message;

// Fills `m` and returns how many of its bytes to send.
size_t message_make(message *m, message_kind kind, const void *body, size_t length);

typedef enum { DECODE_MESSAGE, DECODE_INCOMPLETE, DECODE_GARBLED } decode_result;

// Takes the first message off the front of `inbox`.
decode_result message_decode(text *inbox, message *m);
