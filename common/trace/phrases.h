// The pieces that statements are made of.
#pragma once

#include "trace/calls.h"

typedef struct {
    char s[128];
} phrase;

phrase phrase_of(const char *format, ...) PRINTF_LIKE(1);

// "GUARD + 16", for a buffer's offset, and "host + GUARD + 16", for an address.
phrase offset_phrase(const trace *self, region where);
phrase address_phrase(trace *self, region where);
// "4096", or "4096 + 2 * GUARD" for a region that starts with its guard band.
phrase size_phrase(const trace *self, region where);

// The arguments that end a command, which then has an event to wait for.
const char *with_event(trace *self);

// How a write, a read or a copy is to be made.
typedef struct {
    const char *queue;
    bool blocks;                   // not for a copy
    const char *bytes;             // an expression
    const char *to_too, *from_too; // more to add to each side's offset, or ""
} passage_words;
void add_move(trace *self, text *out, region from, region to, passage_words how);

// Adds the statements that make pinned memory to `out`. The pointer has no guard bands yet.
variable *make_pinned(trace *self, text *out, const char *name, const char *size);
