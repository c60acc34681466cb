#include "tune/referee.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbering.h"
#include "case/launches.h"
#include "summary/findings.h"
#include "tune/spelling.h"
#include "tune/verdict.h"

// A point that gave an answer.
typedef struct {
    choice chosen;
    uint32_t answer;   // a testimony, without TESTIMONY_EXCEEDS
    outcome *withheld; // its row, if it has none yet
} vote;

// Of one problem.
typedef struct {
    vote *votes;
    numbering voters;                   // numbers `votes`, by the index in the sweep
    size_t counts[TESTIMONY_OTHER + 1]; // of each answer
    size_t withheld;
    char dissent[DETAIL_BYTES]; // how the first point to differ did so
    bool is_exceeded, is_disputed;
    bool has_answer; // in the workers' book, which a resumed run lacks at first
} ballot;

typedef struct {
    referee base;
    const kernel_case *of;
    const sweep *from;
    bool is_alone;
    ballot *ballots;
    numbering problems; // numbers `ballots`
} majority;

static instance instance_at(const majority *self, choice c) {
    const point p = sweep_point(self->from, c.index);
    return instance_of(self->of, p.variant, p.own);
}

// NULL where the points are held against something better than each other.
static ballot *ballot_for(majority *self, choice c) {
    const instance which = instance_at(self, c);
    if (self->of->reference.count > 0 || self->of->against || which.faulty_option ||
        !instance_needs_answer(&which)) {
        return NULL;
    }
    const size_t known = self->problems.count;
    const size_t at = numbering_of(&self->problems, instance_problem(&which));
    if (at == known) {
        self->ballots = room_for_one_more(self->ballots, known, sizeof *self->ballots);
        self->ballots[at] = (ballot){0};
    }
    return &self->ballots[at];
}

// A point has one vote, however often it runs.
static vote *cast(ballot *b, choice c, uint32_t answer) {
    const size_t known = b->voters.count;
    const size_t at = numbering_of(&b->voters, hash_bytes(0, &c.index, sizeof c.index));
    if (at == known) {
        b->votes = room_for_one_more(b->votes, known, sizeof *b->votes);
        b->votes[at] = (vote){.chosen = c, .answer = answer};
    } else {
        b->counts[b->votes[at].answer]--;
        b->votes[at].answer = answer;
    }
    b->counts[answer]++;
    return &b->votes[at];
}

static bool has_majority(const ballot *b) {
    return 2 * b->counts[TESTIMONY_FIRST] > b->voters.count && !b->is_exceeded;
}

static void recall(referee *base, choice c, row_status status, failure_kind failure) {
    const bool dissents = failure == FAILURE_MISMATCH || failure == FAILURE_UNWRITTEN;
    ballot *const b = status == STATUS_OK || dissents ? ballot_for((majority *)base, c) : NULL;
    if (b) {
        cast(b, c, dissents ? TESTIMONY_OTHER : TESTIMONY_FIRST);
    }
}

static const vote *first_with(const ballot *b, bool first_answer) {
    for (size_t i = 0; i < b->voters.count; i++) {
        if ((b->votes[i].answer == TESTIMONY_FIRST) == first_answer) {
            return &b->votes[i];
        }
    }
    return NULL;
}

// The answer of a resumed sweep went with the run that found it. Unless one of its points runs
// again, a wrong one could give the next.
static void prepare(referee *base, court *run, choice c) {
    ballot *const b = ballot_for((majority *)base, c);
    const vote *const first = b && !b->has_answer ? first_with(b, true) : NULL;
    if (first) {
        run->measure_again(run, first->chosen, "when run again for its answer");
        b->has_answer = true;
    }
}

// Adds "3 of 4 points (U=1; U=2; U=4)".
static void add_camp(const majority *self, const ballot *b, uint32_t answer, size_t most_named,
                     text *out) {
    text_printf(out, "%zu of %zu points (", b->counts[answer], b->voters.count);
    for (size_t i = 0, named = 0; i < b->voters.count && named <= most_named; i++) {
        if (b->votes[i].answer != answer) {
            continue;
        }
        text_add(out, named == 0 ? "" : named == most_named ? "; ..." : "; ");
        if (named++ < most_named) {
            const instance which = instance_at(self, b->votes[i].chosen);
            instance_add_name(&which, out);
        }
    }
    text_add(out, ")");
}

// `own` is the point's outcome, if it differed from the first.
static outcome disputed(const majority *self, const ballot *b, uint32_t answer,
                        const outcome *own) {
    text camp = {0};
    add_camp(self, b, answer, 3, &camp);
    outcome verdict = outcome_failed(
        FAILURE_DISPUTED, "%.200s %s, and nothing says who is right. %s%s", camp.bytes,
        answer == TESTIMONY_OTHER ? "gave answers of their own" : "gave this answer",
        own ? "Here, " : "In another, ", own ? own->detail : b->dissent);
    const vote *const opponent = first_with(b, answer != TESTIMONY_FIRST);
    if (opponent) {
        const instance which = instance_at(self, opponent->chosen);
        text_clear(&camp);
        instance_describe(&which, &camp);
        outcome_add_against(&verdict, camp.bytes);
    }
    text_free(&camp);
    return verdict;
}

static void release(majority *self, court *run, ballot *b) {
    for (size_t i = 0; i < b->voters.count && (b->withheld > 0 || b->is_disputed); i++) {
        vote *const v = &b->votes[i];
        if (b->is_disputed) {
            const outcome verdict = disputed(self, b, v->answer, v->withheld);
            run->condemn(run, v->chosen, &verdict);
        } else if (v->withheld) {
            run->condemn(run, v->chosen, v->withheld);
        }
        b->withheld -= v->withheld != NULL;
        free(v->withheld);
        v->withheld = NULL;
    }
}

static bool review(referee *base, court *run, choice c, outcome *measured) {
    majority *const self = (majority *)base;
    const uint32_t answer =
        MIN(measured->testimony & ~(uint32_t)TESTIMONY_EXCEEDS, TESTIMONY_OTHER);
    ballot *const b = answer > 0 ? ballot_for(self, c) : NULL;
    const bool agrees = answer == TESTIMONY_FIRST;
    if (b) {
        b->has_answer = true;
    }
    if (!b || measured->status != (agrees ? STATUS_OK : STATUS_WRONG)) {
        return true;
    }
    vote *const v = cast(b, c, answer);
    b->is_exceeded |= (measured->testimony & TESTIMONY_EXCEEDS) != 0;
    if (!agrees && !*b->dissent) {
        memcpy(b->dissent, measured->detail, sizeof b->dissent);
    }
    if (b->is_disputed) {
        *measured = disputed(self, b, answer, agrees ? NULL : measured);
    } else if (has_majority(b)) {
        release(self, run, b);
    } else if (!agrees && !v->withheld) {
        v->chosen = c;
        v->withheld = allocate(1, sizeof *measured);
        *v->withheld = *measured;
        b->withheld++;
        return false;
    }
    return true;
}

// A search that kept to the first point's neighbours would make its own majority. Where a quarter
// of all points give the first answer, fewer than 1 in 100 fair samples of this size make it seem
// most.
static bool is_polling(referee *base, choice c) {
    enum { FAIR_SAMPLE = 31 };
    const ballot *const b = ballot_for((majority *)base, c);
    return b && b->counts[TESTIMONY_FIRST] < b->voters.count &&
           (b->voters.count < FAIR_SAMPLE || !has_majority(b));
}

static void settle(referee *base, court *run) {
    majority *const self = (majority *)base;
    for (ballot *b = self->ballots; WITHIN(b, self->ballots, self->problems.count); b++) {
        if (b->withheld > 0) {
            b->is_disputed = !has_majority(b);
            release(self, run, b);
        }
    }
}

static void add_dispute(const majority *self, const ballot *b, text *out) {
    text_add(out, "No winner: the points disagree. Give a --reference, or the expected output.\n");
    for (uint32_t answer = TESTIMONY_FIRST; answer <= TESTIMONY_OTHER; answer++) {
        if (b->counts[answer] > 0) {
            text_add(out, answer == TESTIMONY_FIRST  ? "  The first answer: "
                          : answer < TESTIMONY_OTHER ? "  Another answer: "
                                                     : "  Yet others: ");
            add_camp(self, b, answer, 8, out);
            text_add(out, "\n");
        }
    }
}

// ---- Likely mistakes that only the kernel's author can be sure of

static void hint_at_macros(const kernel_case *c, bool a_build_failed, text *out) {
    for (size_t i = 0; i < c->macros.count; i++) {
        const macro *const m = &c->macros.items[i];
        const char *const given_as = MACRO_OPTIONS[m->kind];
        if (!case_uses(c, i) &&
            (m->kind == MACRO_LET || !source_mentions(&c->tuned.source, m->name))) {
            text_printf(out, "%s %s. Is %s %s misspelt?\n",
                        m->kind == MACRO_LET ? "No expression uses" : "The source does not mention",
                        m->name, given_as, m->name);
        } else if (a_build_failed && m->kind != MACRO_LET &&
                   source_declares(&c->tuned.source, m->name)) {
            text_printf(out,
                        "The source has a variable %s, which %s turns into its value. Give --let "
                        "instead.\n",
                        m->name, given_as);
        }
    }
}

static void hint_at_fixed_bytes(const kernel_case *c, text *out) {
    const shape_list *const globals = &c->tuned.launches->globals;
    bool is_misleading = false;
    for (size_t i = 1; i < globals->named && c->global_states_problem && !c->bytes_moved.typed;
         i++) {
        is_misleading |=
            extent_total(&globals->items[i].fixed) != extent_total(&globals->items->fixed);
    }
    for (size_t i = 0; i < c->operand_count; i++) {
        is_misleading &= !find_in_any_case(c->operands[i].form.typed, ":global");
    }
    if (is_misleading) {
        text_add(out, "Each global size counts the same bytes. If a smaller one does less work, "
                      "give COUNT as `global`.\n");
    }
}

static void conclude(const referee *base, const findings *found, text *out) {
    const majority *const self = (const majority *)base;
    for (const ballot *b = self->ballots; WITHIN(b, self->ballots, self->problems.count); b++) {
        if (b->is_disputed) {
            add_dispute(self, b, out);
        }
    }
    bool a_build_failed = false;
    size_t cursor = 0;
    for (const result *row = NULL;
         (row = findings_next(found, &(query){.failed = true}, &cursor));) {
        a_build_failed |= failure_of(row) == FAILURE_BUILD;
    }
    if (found->count > 0 && self->is_alone) {
        hint_at_macros(self->of, a_build_failed, out);
        hint_at_fixed_bytes(self->of, out);
    }
}

static void close_referee(referee *base) {
    majority *const self = (majority *)base;
    for (ballot *b = self->ballots; WITHIN(b, self->ballots, self->problems.count); b++) {
        numbering_free(&b->voters);
        free(b->votes);
    }
    numbering_free(&self->problems);
    free(self->ballots);
    free(self);
}

referee *referee_for(const kernel_case *c, const sweep *of, bool is_alone) {
    majority *const self = allocate(1, sizeof *self);
    *self = (majority){.base = {.recall = recall,
                                .prepare = prepare,
                                .review = review,
                                .is_polling = is_polling,
                                .settle = settle,
                                .conclude = conclude,
                                .close = close_referee},
                       .of = c,
                       .from = of,
                       .is_alone = is_alone};
    return &self->base;
}
