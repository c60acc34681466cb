// Writes one launch as a case: first with its inputs alone, and again once it has its outputs.
#pragma once

#include "protocol/protocol.h"
#include "recorder/archive.h"

// What the library has sent. Starts as {0}. The owner calls take_free.
typedef struct {
    text recipe, binary;
    text values[MOST_PARAMETERS];
    size_t value_count;
    call_note call;
    void *contents[2 * MOST_PARAMETERS]; // of each memory before the launch, and then after it
    size_t content_count;
    const char *failure; // why there are no outputs, or NULL
} take;

void take_free(take *t);

// False with the archive's problem.
bool case_file_write(archive *s, const char *name, const sighting *seen, const take *t);

// Adds "320x240".
void add_sides(text *out, const int64_t *sides, int64_t dimensions);
// Adds the driver as rows name it.
void add_driver(text *out, const device_note *device);
