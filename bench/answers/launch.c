#include "base/units.h"
#include "summary/answers.h"

static void answer_alone(const answer *self, const findings *found, text *out) {
    const result *const row = findings_best(found, &self->rows);
    if (row) {
        text_printf(out, "One launch: %s there and back", readable_time(row->median_ns).s);
        if (row->queued_ns != ABSENT) {
            text_printf(out, ", %s of it in the queue", readable_time(row->queued_ns).s);
        }
        text_add(out, "\n");
    }
}

static void answer_batched(const answer *self, const findings *found, text *out) {
    const result *const row = findings_best(found, &self->rows);
    if (row) {
        text_add(out, "In a batch of ");
        params_find(row->params, "batch", out);
        text_printf(out, ": %s a launch\n", readable_time(row->median_ns).s);
    }
}

static const answer CLOSING[] = {
    {answer_alone, NULL, {.variants = "round-trip"}},
    {answer_batched, NULL, {.variants = "batched"}},
    {0},
};

static const summary_line LINES[] = {
    {"launch",
     520,
     {.variants = "round-trip"},
     {{"in a batch", {.variants = "batched"}}},
     "there and back"},
    {0},
};

const answers launch_answers = {CLOSING, LINES};
