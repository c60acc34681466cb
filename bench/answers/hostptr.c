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

// What the rows of one flag show, or of all.
typedef struct {
    bool shared, copied, wrong, untested;
} evidence;

static evidence evidence_of(const findings *found, query rows) {
    evidence e = {0};
    const result *row = NULL;
    for (size_t cursor = 0; (row = findings_next(found, &rows, &cursor));) {
        *(result_has_note(row, "zero-copy") ? &e.shared : &e.copied) = true;
    }
    rows.failed = true;
    for (size_t cursor = 0; (row = findings_next(found, &rows, &cursor));) {
        *(row->status == STATUS_WRONG ? &e.wrong : &e.untested) = true;
    }
    return e;
}

static void answer_verdict(const answer *self, const findings *found, text *out) {
    const evidence e = evidence_of(found, self->rows);
    if (!e.shared && !e.copied && !e.wrong && !e.untested) {
        return;
    }
    text_printf(out, "%s: %s", self->rows.memory,
                e.wrong                ? "gives WRONG data"
                : e.shared && e.copied ? "works; shared only at some sizes or alignments"
                : e.shared             ? "works; shared"
                : e.copied             ? "works; copied"
                                       : "could not be tested");
    text_add(out, e.untested ? " (see the failed rows)" : "");
    add_times(self->rows, found, out);
    text_add(out, "\n");
}

static const answer CLOSING[] = {
    {answer_verdict, NULL, {.memory = "use-host-ptr"}},
    {answer_verdict, NULL, {.memory = "alloc-host-ptr"}},
    {answer_verdict, NULL, {.memory = "copy-host-ptr"}},
    {0},
};

static void describe_sharing(const findings *found, text *words, text *detail) {
    const evidence all = evidence_of(found, (query){.benchmark = "hostptr"});
    text_add(words, all.wrong ? "wrong" : all.shared ? "shared" : all.copied ? "copied" : "");
    for (const answer *flag = CLOSING; flag->add; flag++) {
        const evidence e = evidence_of(found, query_of(flag->rows, "hostptr"));
        if (all.wrong ? e.wrong : e.shared) {
            text_add(detail, detail->length > 0 ? " and " : "with ");
            text_printf(detail, "%s%s", flag->rows.memory,
                        !all.wrong && e.copied ? " (at times)" : "");
        }
    }
}

const answers hostptr_answers = {CLOSING, .fact = {"host pointers", describe_sharing}};
