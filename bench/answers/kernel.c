#include "summary/answers.h"

const answers kernel_answers = {PEAK_OF_EACH, .size_is_derived = true, .is_tuned = true,
                                .is_searched = true};
