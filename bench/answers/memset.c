#include "summary/answers.h"

static const answer CLOSING[] = {
    {answer_best, "Stores of a constant", {.data = "constant"}},
    {answer_best, "Stores of random data", {.data = "random"}},
    {0},
};

// A GPU may compress a constant, and so store it faster than its memory can be written.
static const summary_line LINES[] = {
    {"memory-write",
     210,
     {.memory = "device", .data = "random", .best = BEYOND_CACHES},
     {{"fill", {"fill", .memory = "device", .best = BEYOND_CACHES}}}},
    {"memory-write", 210, {.memory = "device", .best = BEYOND_CACHES}, .remark = "constant data"},
    {0},
};

const answers memset_answers = {CLOSING, LINES, .is_tuned = true};
