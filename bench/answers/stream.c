#include "summary/answers.h"

static const answer CLOSING[] = {
    {answer_best, "Stream read", {.variants = "read"}},
    {answer_best, "Stream copy", {.variants = "copy"}},
    {answer_best, "Stream triad", {.variants = "triad"}},
    {0},
};

#define OF_MEMORY(variant)                                                                         \
    { .variants = (variant), .memory = "device", .best = BEYOND_CACHES }

static const summary_line LINES[] = {
    {"memory-read", 200, OF_MEMORY("read"), .roof = ROOF_OF_MEMORY},
    {"memory-copy", 220, OF_MEMORY("copy"), {{"triad", OF_MEMORY("triad")}}},
    {0},
};

const answers stream_answers = {CLOSING, LINES};
