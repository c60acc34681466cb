#include "summary/answers.h"

#define PEAK(variant)                                                                              \
    { .variants = (variant), .best = AT_ANY_SIZE }

static const summary_line LINES[] = {
    {"atomic", 330, PEAK("spread"), {{"contended", PEAK("contended")}, {"local", PEAK("local")}}},
    {"atomic", 330, PEAK("contended"), {{"local", PEAK("local")}}, "contended"},
    {"atomic", 330, PEAK("local"), .remark = "local"},
    {0},
};

const answers atomic_answers = {PEAK_OF_EACH, LINES, .size_is_derived = true};
