// --fail-slower: turns a comparison of identical points into an exit status.
#pragma once

#include "compare/comparison.h"

// Says on standard error what it found. EXIT_FAILED_ROW when the gate trips, and EXIT_BAD_INPUT
// when there are too few repeats to tell.
exit_status gate(const comparison *c);
