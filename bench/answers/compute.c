#include "summary/answers.h"

#define BEST_OF(variant)                                                                           \
    { .variants = (variant), .best = AT_ANY_SIZE }
#define PEAK(variant, place)                                                                       \
    { variant, place, BEST_OF(variant), .roof = ROOF_OF_ARITHMETIC }

static const summary_line LINES[] = {
    PEAK("fp32", 100),
    PEAK("fp64", 110),
    PEAK("fp16", 120),
    PEAK("int32", 130),
    PEAK("int8", 140),
    PEAK("matrix", 150),
    {"matrix-bf16", 151, BEST_OF("matrix-bf16")},
    {"matrix-tf32", 152, BEST_OF("matrix-tf32")},
    {"matrix-int8", 153, BEST_OF("matrix-int8")},
    {"matrix-fp8", 154, BEST_OF("matrix-fp8")},
    {0},
};

const answers compute_answers = {PEAK_OF_EACH, LINES, .size_is_derived = true};
