// Where a worker was when it died or hung. It keeps that in memory which its supervisor shares, so
// it holds however the worker ends.
#pragma once

#include "base/text.h"
#include "opencl/api.h"

// Starts as {0}, and is closed while `shared` is NULL.
typedef struct {
    struct worker_place *shared;
    int descriptor; // for the worker
} last_words;

// In the supervisor, for each new worker. Without shared memory there are no words.
void last_words_open(last_words *words);
// Adds ", in clFinish, at an address in libdriver.so", or as much of it as is known.
void last_words_add(text *out, const last_words *words);
void last_words_close(last_words *words);

// In the worker.
void last_words_keep(int descriptor);
