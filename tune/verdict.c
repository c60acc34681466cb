#include "tune/verdict.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tune/comparison.h"
#include "tune/spelling.h"

// Above this, a difference is no matter of rounding.
#define ROUNDING_AT_MOST 0.01

static void add_origin(text *out, const binding *b, const argument *a, const entry *origin) {
    if (a->expected.kind != FILL_ANYTHING) {
        text_add(out, a->expected.file ? "the expected file" : "what is expected");
    } else if (origin->key == 0) {
        text_add(out, "its first sample");
    } else {
        text_printf(out, "%s (%.200s)",
                    origin->kind != ENTRY_TRUSTED      ? "the first point"
                    : b->which.of->reference.count > 0 ? "the reference"
                                                       : "the point of --against",
                    origin->description);
    }
}

static void add_value(text *out, const snapshot *of, int64_t at, bool is_written) {
    const layout_field *const field = layout_find(&of->layout, at);
    if (field && is_written) {
        scalar_add(out, field->type, scalar_load(field->type, of->data + at));
    } else {
        text_add(out, "nothing written");
    }
}

static int64_t first_of(const difference *d) {
    return d->conflict != ABSENT ? d->conflict : d->missing != ABSENT ? d->missing : d->surplus;
}

static void report(const binding *b, trial *t, size_t index, const snapshot *found,
                   const difference *d, const right_answer *right) {
    const int64_t at = first_of(d);
    if (!scope_ok(&t->cl) || at == ABSENT) {
        return;
    }
    const argument *const a = &b->slots[index].is;
    const snapshot *const expected = &right->outputs[index];
    const bool is_conflict = at == d->conflict;
    text words = {0};
    text_printf(&words, "%s%.150s differs from ", a->role == ROLE_SUM ? "the total of " : "",
                a->title);
    add_origin(&words, b, a, &right->origin);
    if (a->role != ROLE_SUM) {
        text_printf(&words, " at offset %" PRId64 " (element %" PRId64 ")", at,
                    at / (a->layout.is_struct ? a->layout.bytes : a->layout.grain_bytes));
    }
    // Recordings have this rule. Their values are the user's data, and rows get posted.
    if (b->which.of->allowed.rule != MATCH_ROUNDING) {
        text_add(&words, ": expected ");
        add_value(&words, expected, at, is_conflict || snapshot_is_written(expected, at));
        text_add(&words, ", found ");
        add_value(&words, found, at, is_conflict || snapshot_is_written(found, at));
    }
    if (is_conflict && d->needed_tolerance > 0 && d->needed_tolerance < ROUNDING_AT_MOST) {
        text_printf(&words, ". If this is rounding, give --tolerance %g",
                    pow(10, ceil(log10(d->needed_tolerance))));
    }
    scope_fail(&t->cl, at == d->missing ? FAILURE_UNWRITTEN : FAILURE_MISMATCH, "%s", words.bytes);
    // Alone, the point would have nothing to differ from. A reference is in its command already.
    if (argument_needs_reference(a) && right->origin.key != 0 &&
        b->which.of->reference.count == 0) {
        outcome_add_against(&t->cl.failure, right->origin.description);
    }
    text_free(&words);
}

void verdict_on_sample(const binding *b, trial *t, size_t index, const snapshot *found,
                       right_answer *right) {
    const difference d =
        compare_snapshots(&right->outputs[index], found, BY_VALUES, &b->which.of->allowed);
    report(b, t, index, found, &d, right);
}

void verdict_by_expectation(const binding *b, trial *t, const snapshot *found,
                            right_answer *right) {
    for (size_t i = 0; i < b->count && scope_ok(&t->cl); i++) {
        if (b->slots[i].is.expected.kind != FILL_ANYTHING) {
            right->outputs[i] = binding_expected(b, t, i);
            verdict_on_sample(b, t, i, &found[i], right);
        }
    }
}

// How a point stands to one entry, over all outputs.
typedef struct {
    size_t output; // the first that differs, or the count of operands
    difference first;
    bool only_exceeds;
} standing;

// Loads the entry into `right`.
static standing compare_with(const binding *b, trial *t, const answer_book *book, const entry *e,
                             const snapshot *found, right_answer *right) {
    standing all = {.output = b->count, .only_exceeds = true};
    int64_t offset = e->offset;
    right->origin = *e;
    for (size_t i = 0; i < b->count && scope_ok(&t->cl); i++) {
        const argument *const a = &b->slots[i].is;
        if (!argument_needs_reference(a)) {
            continue;
        }
        snapshot *const expected = &right->outputs[i];
        snapshot_free(expected);
        *expected = book_load(&t->cl, book, &found[i], &offset);
        difference d = compare_snapshots(expected, &found[i],
                                         a->role == ROLE_OUT     ? BY_WRITES
                                         : a->role == ROLE_INOUT ? BY_CHANGES
                                                                 : BY_VALUES,
                                         &b->which.of->allowed);
        // The reference has no view on what its own buffer had no room for.
        if (b->which.of->reference.count > 0 && d.surplus >= expected->bytes) {
            d.surplus = ABSENT;
        }
        all.only_exceeds &= d.conflict == ABSENT && d.missing == ABSENT;
        if (all.output == b->count && first_of(&d) != ABSENT) {
            all.output = i;
            all.first = d;
        }
    }
    return all;
}

// A dropped kernel must not become the answer. Only where an input is also the expected output can
// doing nothing be right, and then nothing shows that the kernel ran.
static void check_for_work(const binding *b, trial *t, const snapshot *found) {
    bool must_write = false;
    for (size_t i = 0; i < b->count; i++) {
        if (found[i].data && snapshot_find_written(&found[i], 0) != ABSENT) {
            return;
        }
        must_write |= b->slots[i].is.role == ROLE_OUT || argument_needs_reference(&b->slots[i].is);
    }
    t->notes |= NOTE_UNVERIFIED;
    if (must_write) {
        scope_fail(&t->cl, FAILURE_UNWRITTEN, "the kernel changed none of its outputs");
    }
}

static void add_answer(const binding *b, trial *t, answer_book *book, const char *point_words,
                       snapshot *found) {
    const snapshot **const kept = allocate(b->count, sizeof *kept);
    for (size_t i = 0; i < b->count; i++) {
        if (argument_needs_reference(&b->slots[i].is)) {
            snapshot_find_scales(&found[i]);
            kept[i] = &found[i];
        }
    }
    book_add(&t->cl, book,
             b->which.is_reference || b->which.is_named ? ENTRY_TRUSTED : ENTRY_ANSWER, point_words,
             kept, b->count);
    free(kept);
}

// Which other answer a point gave that differs from the first.
static uint32_t find_dissent(const binding *b, trial *t, answer_book *book, const char *point_words,
                             snapshot *found) {
    right_answer other = {.outputs = allocate(b->count, sizeof *other.outputs)};
    size_t at = 1;
    while (at < book->count &&
           compare_with(b, t, book, &book->kept[at], found, &other).output < b->count) {
        at++;
    }
    if (at == book->count && at < MOST_ANSWERS) {
        add_answer(b, t, book, point_words, found);
    }
    for (size_t i = 0; i < b->count; i++) {
        snapshot_free(&other.outputs[i]);
    }
    free(other.outputs);
    return TESTIMONY_FIRST + (uint32_t)at;
}

void verdict_by_answers(const binding *b, trial *t, answer_book *book, snapshot *found,
                        right_answer *right) {
    check_for_work(b, t, found);
    if (!instance_needs_answer(&b->which) || !scope_ok(&t->cl)) {
        return;
    }
    text own = {0};
    instance_describe(&b->which, &own);
    if (book->count == 0) {
        add_answer(b, t, book, own.bytes, found);
    }
    const standing all = compare_with(b, t, book, book->kept, found, right);
    const bool agrees = all.output == b->count;
    if (book->kept->kind == ENTRY_ANSWER && scope_ok(&t->cl)) {
        t->testimony = agrees ? TESTIMONY_FIRST
                              : find_dissent(b, t, book, own.bytes, found) +
                                    (all.only_exceeds ? TESTIMONY_EXCEEDS : 0);
    }
    if (!agrees) {
        report(b, t, all.output, &found[all.output], &all.first, right);
    }
    if (b->which.of->reference.count > 0
            ? b->which.is_reference
            : strncmp(right->origin.description, own.bytes, MOST_DESCRIPTION_BYTES - 1) == 0) {
        t->notes |= NOTE_UNVERIFIED;
    }
    text_free(&own);
}

// The places that kernels mistake are the next element and, in a picture or where each work-item
// has one element, the next row.
static void check_shifts(const binding *b, const argument *a, trial *t, snapshot *right) {
    const tolerance *const allowed = &b->which.of->allowed;
    const extent *const items = &b->which.lead.asked;
    const int64_t row = argument_is_image(a)                                     ? a->image.size[0]
                        : extent_total(items) == right->bytes / a->element_bytes ? items->size[0]
                                                                                 : 1;
    const int64_t shifts_bytes[] = {a->element_bytes, a->element_bytes * row};
    for (size_t i = 0; i < (row > 1 ? 2 : 1) && a->role != ROLE_SUM; i++) {
        const double below = tolerance_for_shift(right, shifts_bytes[i], allowed);
        if (below > 0 && isfinite(below)) {
            scope_fail(
                &t->cl, FAILURE_UNTESTABLE,
                "the check cannot fail: the values of %.150s are so alike that each would pass in "
                "the next one's place. Give inputs that vary more, such as random=-1..1, or "
                "--tolerance %g or less%s",
                a->title, pow(10, floor(log10(below / 4))),
                allowed->absolute > 0 ? " and a smaller --abs-tolerance" : "");
        }
    }
}

static void check_change(const binding *b, trial *t, size_t index, snapshot *right) {
    snapshot original = binding_original(b, t, index);
    const difference exact = compare_snapshots(right, &original, BY_VALUES, &(tolerance){0});
    if (exact.conflict != ABSENT &&
        compare_snapshots(right, &original, BY_VALUES, &b->which.of->allowed).conflict == ABSENT) {
        scope_fail(
            &t->cl, FAILURE_UNTESTABLE,
            "the check cannot fail: %.150s changes so little that it would pass as it was. Give "
            "data that it changes more, or --tolerance %g or less",
            b->slots[index].is.title, pow(10, floor(log10(exact.needed_tolerance / 4))));
    }
    snapshot_free(&original);
}

void verdict_on_tolerance(const binding *b, trial *t, right_answer *right) {
    const tolerance *const allowed = &b->which.of->allowed;
    if (allowed->rule != MATCH_VALUES || allowed->relative + allowed->absolute == 0) {
        return;
    }
    for (size_t i = 0; i < b->count && scope_ok(&t->cl); i++) {
        const argument *const a = &b->slots[i].is;
        snapshot *const output = &right->outputs[i];
        if (!argument_is_output(a)) {
            continue;
        }
        // The user has said that about zero is the answer, and one that is has no places to
        // mistake.
        if (zeros_pass(output, &(tolerance){.absolute = allowed->absolute})) {
            t->notes |= zeros_pass(output, &(tolerance){0}) ? 0 : NOTE_UNVERIFIED;
            continue;
        }
        if (zeros_pass(output, allowed)) {
            scope_fail(&t->cl, FAILURE_UNTESTABLE,
                       "the check cannot fail: zeros would pass for %.150s. Give a --tolerance "
                       "well below 1",
                       a->title);
        }
        check_shifts(b, a, t, output);
        if (a->role == ROLE_INOUT && scope_ok(&t->cl)) {
            check_change(b, t, i, output);
        }
    }
}
