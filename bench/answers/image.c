#include "summary/answers.h"

static const summary_line LINES[] = {
    {"image",
     320,
     {.variants = "read", .best = BEYOND_CACHES},
     {{"write", {.variants = "write", .best = BEYOND_CACHES}}}},
    {"image", 320, {.best = BEYOND_CACHES}, .remark = "write"},
    {0},
};

const answers image_answers = {NULL, LINES};
