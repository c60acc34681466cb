#include "summary/answers.h"

#define ON_THE_HOST                                                                                \
    { .variants = "host-serial host-threads" }

static const answer CLOSING[] = {
    {answer_best, "Square on the host's threads", {.variants = "host-threads"}},
    {answer_best, "Square on the device", {.variants = "device"}},
    {answer_break_even, "  The kernel alone", {.variants = "device"}, ON_THE_HOST},
    {answer_break_even, "  With both transfers it", {.variants = "round-trip"}, ON_THE_HOST},
    {0},
};

static const answer RACES[] = {
    {NULL, "The kernel alone", {.variants = "device"}, ON_THE_HOST},
    {NULL, "With transfers it", {.variants = "round-trip"}, ON_THE_HOST},
    {0},
};

const answers square_answers = {CLOSING, .races = RACES};
