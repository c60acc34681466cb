#include "summary/answers.h"

static const answer CLOSING[] = {
    {answer_best, "One dependent load", {.variants = "chase"}},
    {answer_cache_levels, "The caches end at", {.variants = "chase"}},
    {0},
};

static const summary_line LINES[] = {
    {"latency", 400, {.variants = "chase"}, .has_cache_levels = true}, {0}};

const answers latency_answers = {CLOSING, LINES, .size_is_working_set = true};
