// Makes a recorded launch into a case that fails on one device, with the right outputs from another
// and with as little of the application's data as it takes.
#pragma once

#include "checker/simulator.h"

typedef struct {
    runner *suspect;
    runner *trusted;  // NULL if that is Oclgrind
    simulator *rules; // NULL if there is none
    int64_t timeout_ns, max_time_ns;
} reduction_setup;

// Writes the case to `path`, with its files beside it. `story` gets sentences on what it holds, or
// on why there is no case, and then the result is false.
bool reduce_case(const subject *s, const reduction_setup *setup, const char *path, text *story);
