#include "base/units.h"
#include "summary/answers.h"

static void add_times(query rows, const findings *found, text *out) {
    rows.variants = "create";
    const result *const created = findings_best(found, &rows);
    rows.variants = "round-trip";
    const result *const used = findings_best(found, &rows);
    if (created && used && created->bytes == used->bytes) {
        text_printf(out, ". At %s, %s to create and %s with first use",
                    readable_bytes(used->bytes).s, readable_time(created->median_ns).s,
                    readable_time(used->median_ns).s);
    }
}

static void answer_verdict(const answer *self, const findings *found, text *out) {
    bool shared = false;
    bool copied = false;
    bool wrong = false;
    bool untested = false;
    query rows = self->rows;
    const result *row = NULL;
    for (size_t cursor = 0; (row = findings_next(found, &rows, &cursor));) {
        *(result_has_note(row, "zero-copy") ? &shared : &copied) = true;
    }
    rows.failed = true;
    for (size_t cursor = 0; (row = findings_next(found, &rows, &cursor));) {
        *(row->status == STATUS_WRONG ? &wrong : &untested) = true;
    }
    if (!shared && !copied && !wrong && !untested) {
        return;
    }
    text_printf(out, "%s: %s", rows.memory,
                wrong              ? "gives WRONG data"
                : shared && copied ? "works; shared only at some sizes or alignments"
                : shared           ? "works; shared"
                : copied           ? "works; copied"
                                   : "could not be tested");
    text_add(out, untested ? " (see the failed rows)" : "");
    add_times(self->rows, found, out);
    text_add(out, "\n");
}

static const answer CLOSING[] = {
    {answer_verdict, NULL, {.memory = "use-host-ptr"}},
    {answer_verdict, NULL, {.memory = "alloc-host-ptr"}},
    {answer_verdict, NULL, {.memory = "copy-host-ptr"}},
    {0},
};

const answers hostptr_answers = {CLOSING};
