#include "tune/verdict.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "tune/spelling.h"

// Above this, a difference is no matter of rounding.
#define ROUNDING_AT_MOST 0.01

// One scalar that differs. A value that is NULL was left unwritten.
typedef struct {
    size_t argument;
    const scalar_type *type;
    int64_t at;
    const uint64_t *expected, *found;
    double needed_tolerance; // or 0
} mismatch;

static void add_origin(text *out, const argument *a, const entry *origin) {
    if (a->expected.kind != FILL_ANYTHING) {
        text_add(out, a->expected.file ? "the expected file" : "what is expected");
    } else if (origin->key == 0) {
        text_add(out, "its first sample");
    } else {
        text_printf(out, "%s (%.200s)",
                    origin->kind == ENTRY_REFERENCE    ? "the reference"
                    : origin->edition == FIRST_EDITION ? "the first point"
                                                       : "another point",
                    origin->description);
    }
}

static void add_value(text *out, const scalar_type *type, const uint64_t *bits) {
    if (bits) {
        scalar_add(out, type, *bits);
    } else {
        text_add(out, "nothing written");
    }
}

static void report(const binding *b, trial *t, const mismatch *m, const entry *origin) {
    if (!scope_ok(&t->cl)) {
        return;
    }
    const argument *const a = &b->arguments[m->argument];
    text words = {0};
    text_printf(&words, "%s%.150s differs from ", a->role == ROLE_SUM ? "the total of " : "",
                a->typed);
    add_origin(&words, a, origin);
    if (a->role != ROLE_SUM) {
        text_printf(&words, " at offset %" PRId64 " (element %" PRId64 ")", m->at * m->type->bytes,
                    m->at);
    }
    text_add(&words, ": expected ");
    add_value(&words, m->type, m->expected);
    text_add(&words, ", found ");
    add_value(&words, m->type, m->found);
    if (m->needed_tolerance > 0 && m->needed_tolerance < ROUNDING_AT_MOST) {
        text_printf(&words, ". If this is rounding, give --tolerance %g",
                    pow(10, ceil(log10(m->needed_tolerance))));
    }
    scope_fail(&t->cl, FAILURE_MISMATCH, "%s", words.bytes);
    // Alone, the point would have nothing to differ from. A reference is in its command already.
    if (argument_needs_reference(a) && origin->kind != ENTRY_REFERENCE) {
        text_clear(&words);
        add_option(&words, "--against ", origin->description);
        copy_line(t->cl.failure.rerun + 1, sizeof t->cl.failure.rerun - 1, words.bytes);
        t->cl.failure.rerun[0] = ' ';
    }
    text_free(&words);
}

static void report_at(const binding *b, trial *t, size_t index, const snapshot *expected,
                      const snapshot *found, int64_t at, const difference *d, const entry *origin) {
    const bool is_conflict = at == d->conflict;
    const bool has_expected = is_conflict || snapshot_is_written(expected, at);
    const bool has_found = is_conflict || snapshot_is_written(found, at);
    const uint64_t wanted = has_expected ? snapshot_at(expected, at) : 0;
    const uint64_t got = has_found ? snapshot_at(found, at) : 0;
    report(b, t,
           &(mismatch){index, found->type, at, has_expected ? &wanted : NULL,
                       has_found ? &got : NULL, is_conflict ? d->needed_tolerance : 0},
           origin);
}

void verdict_on_sample(const binding *b, trial *t, size_t index, const snapshot *found,
                       const right_answer *right) {
    const snapshot *const expected = &right->outputs[index];
    const difference d = snapshot_compare(expected, found, BY_VALUES, b->program->tolerance);
    if (d.conflict != ABSENT) {
        report_at(b, t, index, expected, found, d.conflict, &d, &right->origin);
    }
}

void verdict_on_scalar(const binding *b, trial *t, size_t index, int64_t at, uint64_t found,
                       const right_answer *right) {
    const snapshot *const expected = &right->outputs[index];
    report(b, t,
           &(mismatch){index, expected->type, at, &(uint64_t){snapshot_at(expected, at)}, &found},
           &right->origin);
}

void verdict_by_expectation(const binding *b, trial *t, const snapshot *found,
                            right_answer *right) {
    for (size_t i = 0; i < b->count && scope_ok(&t->cl); i++) {
        if (b->arguments[i].expected.kind != FILL_ANYTHING) {
            right->outputs[i] = binding_expected(b, t, i);
            verdict_on_sample(b, t, i, &found[i], right);
        }
    }
}

static comparing comparing_for(const argument *a) {
    return a->role == ROLE_OUT ? BY_WRITES : a->role == ROLE_INOUT ? BY_CHANGES : BY_VALUES;
}

// How a point stands to one entry, over all outputs.
typedef struct {
    difference of[MOST_ARGUMENTS];
    bool lacks, exceeds;
} standing;

// Loads the entry into `right`.
static standing compare_with(const binding *b, trial *t, const standards *known, const entry *e,
                             const snapshot *found, right_answer *right) {
    standing all = {0};
    int64_t offset = e->offset;
    right->origin = *e;
    for (size_t i = 0; i < b->count; i++) {
        const argument *const a = &b->arguments[i];
        difference *const d = &all.of[i];
        *d = (difference){ABSENT, ABSENT, ABSENT};
        if (!argument_needs_reference(a) || !scope_ok(&t->cl)) {
            continue;
        }
        snapshot_free(&right->outputs[i]);
        right->outputs[i] = standards_load(&t->cl, known, &found[i], &offset);
        *d = snapshot_compare(&right->outputs[i], &found[i], comparing_for(a),
                              b->program->tolerance);
        // Where values differ anyway, one that stayed as it was is likely to be chance.
        if (a->role == ROLE_INOUT && d->conflict != ABSENT) {
            d->missing = d->surplus = ABSENT;
        }
        // The reference has no view on what its own buffer had no room for.
        if (e->kind == ENTRY_REFERENCE && d->surplus >= right->outputs[i].count) {
            d->surplus = ABSENT;
        }
        all.lacks |= d->missing != ABSENT;
        all.exceeds |= d->surplus != ABSENT;
    }
    return all;
}

// Reports the first difference, if there is any.
static void report_standing(const binding *b, trial *t, const standing *all, const snapshot *found,
                            const right_answer *right) {
    for (size_t i = 0; i < b->count; i++) {
        const difference *const d = &all->of[i];
        const int64_t at = d->conflict != ABSENT  ? d->conflict
                           : d->missing != ABSENT ? d->missing
                                                  : d->surplus;
        if (at != ABSENT) {
            report_at(b, t, i, &right->outputs[i], &found[i], at, d, &right->origin);
        }
    }
}

static bool wrote_anything(const binding *b, const snapshot *found) {
    bool wrote = false;
    for (size_t i = 0; i < b->count; i++) {
        wrote |= found[i].data && snapshot_find_written(&found[i], 0, 1) != ABSENT;
    }
    return wrote;
}

// A dropped kernel must not become the answer. Only where an input is also the expected output can
// doing nothing be right, and then nothing shows that the kernel ran.
static void check_for_work(const binding *b, trial *t, const snapshot *found) {
    if (wrote_anything(b, found)) {
        return;
    }
    t->notes |= NOTE_UNVERIFIED;
    for (size_t i = 0; i < b->count; i++) {
        if (b->arguments[i].role == ROLE_OUT || argument_needs_reference(&b->arguments[i])) {
            scope_fail(&t->cl, FAILURE_UNWRITTEN, "the kernel changed none of its outputs");
        }
    }
}

static void add_entry(const binding *b, trial *t, standards *known, entry_kind kind,
                      const char *description, const snapshot *found) {
    snapshot kept[MOST_ARGUMENTS] = {0};
    for (size_t i = 0; i < b->count; i++) {
        kept[i] = argument_needs_reference(&b->arguments[i]) ? found[i] : kept[i];
    }
    standards_add(&t->cl, known, kind, description, kept, b->count);
}

bool verdict_by_standards(const binding *b, trial *t, standards *known, const snapshot *found,
                          right_answer *right) {
    scope *const s = &t->cl;
    if (!t->planned->problem) {
        check_for_work(b, t, found);
        return false;
    }
    bool exceeds_all = true;
    for (size_t i = 0; i < known->count && s->failure.status != STATUS_ERROR; i++) {
        const entry *const e = &known->current[i];
        const outcome verdict_so_far = s->failure;
        s->failure = (outcome){0}; // a point that is wrong may still know more than the others
        const standing all = compare_with(b, t, known, e, found, right);
        const bool exceeds = all.exceeds && e->kind != ENTRY_REFERENCE;
        exceeds_all &= exceeds;
        if (all.lacks || (!exceeds && known->count == 1)) {
            report_standing(b, t, &all, found, right);
        }
        s->failure = verdict_so_far.status == STATUS_OK ? s->failure : verdict_so_far;
    }
    check_for_work(b, t, found);
    text description = {0};
    case_describe(b->program, &b->which, &description);
    const bool becomes_answer = exceeds_all && scope_ok(s);
    if (becomes_answer) {
        add_entry(b, t, known, b->which.is_reference ? ENTRY_REFERENCE : ENTRY_ANSWER,
                  description.bytes, found);
    } else if (exceeds_all && known->count > 0 && s->failure.status == STATUS_WRONG) {
        add_entry(b, t, known, ENTRY_FRAGMENT, description.bytes, found);
    }
    if (becomes_answer && scope_ok(s)) {
        compare_with(b, t, known, known->current, found, right);
    }
    if (strncmp(right->origin.description, description.bytes,
                sizeof right->origin.description - 1) == 0 &&
        b->which.is_reference == (right->origin.kind == ENTRY_REFERENCE)) {
        t->notes |= NOTE_UNVERIFIED;
    }
    t->edition = known->edition;
    text_free(&description);
    return becomes_answer;
}
