#include "summary/answers.h"

static void answer_wrong(const answer *self, const findings *found, text *out) {
    const result *row = NULL;
    for (size_t cursor = 0; (row = findings_next(found, &self->rows, &cursor));) {
        if (row->status == STATUS_WRONG) {
            text_add(out, "A return ahead of a barrier gives WRONG data.\n");
            return;
        }
    }
}

static const answer CLOSING[] = {
    {answer_wrong, NULL, {.failed = true}},
    {answer_best, "With a barrier", {.variants = "none-return"}},
    {answer_best, "Without one", {.variants = "no-barrier"}},
    {answer_best, "When half the groups return", {.variants = "some-groups-return"}},
    {0},
};

const answers barrier_answers = {CLOSING, .size_is_derived = true};
