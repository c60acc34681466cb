#include "summary/answers.h"

#define PEAK(variant, place)                                                                       \
    { variant, place, {.variants = (variant), .best = AT_ANY_SIZE}, .roof = ROOF_OF_ARITHMETIC }

static const summary_line LINES[] = {
    PEAK("fp32", 100),
    PEAK("fp64", 110),
    PEAK("fp16", 120),
    PEAK("int32", 130),
    PEAK("int8", 140),
    PEAK("matrix", 150),
    {0},
};

const answers compute_answers = {PEAK_OF_EACH, LINES, .summary_says_all = true,
                                 .size_is_derived = true};
