// Where a worker was when it died or hung. It keeps that in memory which its supervisor shares, so
// it holds however the worker ends.
#pragma once

#include "base/text.h"

// NULL stands for no words, as where memory cannot be shared.
typedef struct last_words last_words;

// In the supervisor, for each new worker, which inherits `descriptor`. The caller closes that.
last_words *last_words_open(int *descriptor);
// Adds ", in clFinish, at an address in libdriver.so", or as much of it as is known.
void last_words_add(text *out, const last_words *words);
bool last_words_are_a_wait(const last_words *words); // for commands
void last_words_close(last_words *words);

// In the worker.
void last_words_keep(int descriptor);
