#include "summary/answers.h"

static const summary_line LINES[] = {
    {"cache", 300, {.best = AT_ANY_SIZE}, .roof = ROOF_OF_CACHE},
    {0},
};

const answers cache_answers = {PEAK_OF_EACH, LINES, .size_is_working_set = true};
