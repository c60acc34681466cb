#include "summary/answers.h"

static const summary_line LINES[] = {
    {"local-memory",
     310,
     {.variants = "read", .best = AT_ANY_SIZE},
     {{"write", {.variants = "write", .best = AT_ANY_SIZE}}}},
    {"local-memory", 310, {.best = AT_ANY_SIZE}, .remark = "write"},
    {0},
};

const answers localmem_answers = {PEAK_OF_EACH, LINES, .size_is_derived = true};
