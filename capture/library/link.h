// The library's end of the conversations with `clsweep record`.
#pragma once

#include "protocol/protocol.h"

// NULL until link_start has succeeded.
extern scoreboard *board;
bool link_start(void);

// After its first failure, which may be the command's end or its refusal, the calls do nothing.
typedef struct {
    int socket;
    bool goes_on;
} conversation;

conversation link_open(void);
void link_send(conversation *c, part_kind kind, const void *bytes, size_t length);
void link_send_string(conversation *c, part_kind kind, const char *string);
// Sends a part that is answered. Returns whether the conversation goes on.
bool link_ask(conversation *c, part_kind kind, const void *bytes, size_t length);
void link_close(conversation *c);

// Hashes for the scoreboard's keys, which chain through `seed`.
uint64_t mix_word(uint64_t seed, uint64_t word);
uint64_t mix_bytes(uint64_t seed, const void *bytes, size_t length);
