#include "tune/examination.h"

#include <stdlib.h>

#include "tune/planning.h"
#include "tune/saving.h"
#include "tune/spelling.h"

// A reference that crashes or hangs must not do so once for each point.
enum { MOST_ATTEMPTS = 2 };
// Which group meets which local memory is chance, so the first few runs all find it soiled.
enum { SOILED_RUNS = 4 };

static answer_book book_for(const instance *which, const trial *t, int file) {
    // Another device may rightly give another answer.
    const uint64_t parts[] = {instance_problem(which), (uint64_t)t->device->index,
                              which->of->number};
    return book_read(file, hash_bytes(0, parts, sizeof parts) | 1);
}

static void free_snapshots(snapshot *all, size_t count) {
    for (size_t i = 0; i < count; i++) {
        snapshot_free(&all[i]);
    }
    free(all);
}

static void release_answer(scope *s, void *resource) {
    (void)s;
    examination *const e = resource;
    free_snapshots(e->right.outputs, e->bound.count);
}

static void save_once(const binding *b, trial *t, answer_book *book, const snapshot *found) {
    const row_status status = (row_status)t->cl.failure.status;
    const entry_kind mark = status == STATUS_OK ? ENTRY_SAVED_RIGHT : ENTRY_SAVED_WRONG;
    if (b->which.of->save_folder && (status == STATUS_OK || status == STATUS_WRONG) &&
        book->seen[mark] == 0) {
        book_add(&t->cl, book, mark, "", NULL, 0);
        save_outputs(b, t, found, status == STATUS_OK ? "reference" : "wrong");
    }
}

// Makes the notes of a point that passed. Scratch that is watched is held against its first run.
static void accept(examination *e, trial *t, snapshot *found) {
    const binding *const b = &e->bound;
    bool any_output = false;
    for (size_t i = 0; i < b->count; i++) {
        const argument *const a = &b->slots[i].is;
        if (argument_is_output(a)) {
            any_output = true;
            t->notes |= (a->role == ROLE_OUT && found[i].blanks ? NOTE_PARTIAL : 0) |
                        (snapshot_is_all_nan(&found[i]) ? NOTE_ALL_NAN : 0);
        } else if (b->slots[i].watched) {
            e->right.outputs[i] = found[i];
            found[i] = (snapshot){0};
        }
    }
    t->notes |= any_output ? 0 : NOTE_UNVERIFIED;
}

static void examine(examination *e, trial *t) {
    binding *const b = &e->bound;
    snapshot *const found = allocate(b->count, sizeof *found);
    for (size_t i = 0; i < b->count; i++) {
        if (b->slots[i].watched) {
            found[i] = binding_fetch(b, t, i);
        }
    }
    answer_book book = book_for(&b->which, t, e->answers_file);
    verdict_by_expectation(b, t, found, &e->right);
    audit_guards(&e->audit, t, false);
    audit_inputs(&e->audit, t);
    if (scope_ok(&t->cl)) {
        audit_outputs(&e->audit, t, found);
    }
    if (scope_ok(&t->cl)) {
        verdict_by_answers(b, t, &book, found, &e->right);
    }
    save_once(b, t, &book, found);
    if (scope_ok(&t->cl) && !b->which.is_named) {
        verdict_on_tolerance(b, t, &e->right);
    }
    if (scope_ok(&t->cl)) {
        accept(e, t, found);
    }
    free_snapshots(found, b->count);
}

void examination_prepare(examination *e, trial *t) {
    binding_restore(&e->bound, t);
    binding_poison(&e->bound, t, USER_POISON);
    if (e->runs < SOILED_RUNS) {
        audit_soil(&e->audit, t, e->runs == 0 ? 0 : e->runs % 2 ? USER_POISON : NAN_POISON);
    }
}

void examination_check(examination *e, trial *t) {
    const binding *const b = &e->bound;
    if (e->runs++ == 0) {
        examine(e, t);
        return;
    }
    if (!t->checks_whole && audit_outputs_are_the_same(&e->audit, t)) {
        return;
    }
    for (size_t i = 0; i < b->count && scope_ok(&t->cl); i++) {
        if (b->slots[i].watched) {
            snapshot found = binding_fetch(b, t, i);
            verdict_on_sample(b, t, i, &found, &e->right);
            snapshot_free(&found);
        }
    }
}

// What any run did to these is still there.
void examination_end(examination *e, trial *t) {
    audit_guards(&e->audit, t, false);
    audit_inputs(&e->audit, t);
    for (size_t i = 0; i < e->bound.count && scope_ok(&t->cl); i++) {
        if (e->bound.slots[i].contents) {
            e->bound.slots[i].memory->contents = e->bound.slots[i].contents; // for the next point
        }
    }
}

static void open_point(examination *e, trial *t, const instance *which, int answers_file) {
    e->answers_file = answers_file;
    e->right.outputs = allocate(which->of->operand_count, sizeof *e->right.outputs);
    scope_own(&t->cl, release_answer, e);
    binding_open(&e->bound, t, which);
    audit_open(&e->audit, &e->bound, t);
}

// Runs the standard once in a scope of its own, so that its buffers serve the point afterwards.
static outcome run_standard(const trial *t, const instance *standard, answer_book *book) {
    plan planned = {.benchmark = t->planned->benchmark, .device = t->device, .p = *t->p};
    plan_instance(&planned, *standard);
    trial own = {.cl = {.session = t->cl.session},
                 .planned = &planned,
                 .p = &planned.p,
                 .device = t->device};
    if (planned.skip.length > 0) {
        scope_fail(&own.cl, FAILURE_UNSUPPORTED, "%s", planned.skip.bytes);
    }
    examination *const e = allocate(1, sizeof *e);
    open_point(e, &own, standard, book->file);
    if (scope_ok(&own.cl)) {
        book_add(&own.cl, book, ENTRY_ATTEMPT, "", NULL, 0);
        examination_prepare(e, &own);
        binding_run(&e->bound, &own);
    }
    if (scope_ok(&own.cl)) {
        examine(e, &own);
    }
    scope_close(&own.cl);
    free(e);
    plan_free(&planned);
    return own.cl.failure;
}

static void secure_standard(trial *t, const instance *judged, answer_book *book) {
    const instance standard = instance_standard(judged);
    const char *const title = standard.is_reference ? "the reference" : "the point of --against";
    if (book->seen[ENTRY_ATTEMPT] >= MOST_ATTEMPTS) {
        scope_fail(&t->cl, FAILURE_REFERENCE,
                   "%s failed, so there is nothing to hold this point against", title);
        t->cl.failure.nothing_ran = true;
        return;
    }
    const outcome ran = run_standard(t, &standard, book);
    if (ran.status != STATUS_OK) {
        // Whatever is wrong, it is not this point's answer.
        scope_fail(&t->cl, ran.status == STATUS_SKIPPED ? ran.kind : FAILURE_REFERENCE,
                   "in %s (%s): %s", title, standard.kernel, ran.detail);
        t->cl.failure.nothing_ran = ran.nothing_ran;
    }
}

void examination_begin(examination *e, trial *t, const instance *which, int answers_file) {
    answer_book book = book_for(which, t, answers_file);
    const bool lacks_answer =
        book.count == 0 && scope_ok(&t->cl) && !t->rehearsal && instance_needs_answer(which);
    if (lacks_answer && instance_has_standard(which)) {
        secure_standard(t, which, &book);
    }
    open_point(e, t, which, answers_file);
    if (lacks_answer && which->is_reference && scope_ok(&t->cl)) {
        book_add(&t->cl, &book, ENTRY_ATTEMPT, "", NULL, 0);
    }
}
