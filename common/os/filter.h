// The part of os_filter that each system does in its own way.
#pragma once

#include <stdint.h>

// Runs the program with these files as its standard streams, and returns what os_filter does.
int run_on_files(const char *const *arguments, const int files[3], int64_t patience_ns);
