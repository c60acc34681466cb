// The `main` of every benchmark program.
#pragma once

#include "sweep/benchmark.h"

// `available` ends with NULL. The build generates the one line that calls this.
int harness_main(const benchmark *const *available, int argc, char **argv);
