#include "tune/examination.h"

#include <stdlib.h>

#include "tune/audit.h"
#include "tune/planning.h"
#include "tune/saving.h"

// A reference that crashes or hangs must not do so once for each point.
enum { MOST_ATTEMPTS = 2 };

static standards standards_for(const user_program *program, const kernel_case *c, const trial *t) {
    // Another device may rightly give another answer.
    const uint64_t key =
        hash_bytes(case_problem(program, c), &t->device->index, sizeof t->device->index);
    return standards_read(program->answers_file, key | 1);
}

static void release_answer(scope *s, void *resource) {
    (void)s;
    right_answer *const right = resource;
    for (size_t i = 0; i < MOST_ARGUMENTS; i++) {
        snapshot_free(&right->outputs[i]);
    }
}

static void save_once(const binding *b, trial *t, standards *known, const snapshot *found,
                      bool is_new_answer) {
    const row_status status = (row_status)t->cl.failure.status;
    const entry_kind mark = status == STATUS_OK ? ENTRY_SAVED_RIGHT : ENTRY_SAVED_WRONG;
    if (b->program->save_folder && (status == STATUS_OK || status == STATUS_WRONG) &&
        (is_new_answer || known->seen[mark] == 0)) {
        standards_add(&t->cl, known, mark, "", NULL, 0);
        save_outputs(b, t, found, status == STATUS_OK ? "reference" : "wrong");
    }
}

// Makes the notes and the spots of a point that passed, and takes over what it needs of `found`.
static void accept(examination *e, trial *t, snapshot *found) {
    const binding *const b = &e->bound;
    bool any_output = false;
    for (size_t i = 0; i < b->count; i++) {
        const argument *const a = &b->arguments[i];
        if (!b->slots[i].watched) {
            continue;
        }
        snapshot *const right = &e->right.outputs[i];
        if (a->role != ROLE_SUM) {
            watch_choose(&e->watches[i], b, t, i, &found[i], right->data ? right : &found[i]);
        }
        if (argument_is_output(a)) {
            any_output = true;
            t->notes |= (a->role == ROLE_OUT && found[i].blanks ? NOTE_PARTIAL : 0) |
                        (snapshot_is_all_nan(&found[i]) ? NOTE_ALL_NAN : 0);
        } else {
            *right = found[i];
            found[i] = (snapshot){0};
        }
    }
    t->notes |= any_output ? 0 : NOTE_UNVERIFIED;
}

static void examine(examination *e, trial *t) {
    binding *const b = &e->bound;
    snapshot found[MOST_ARGUMENTS] = {0};
    for (size_t i = 0; i < b->count; i++) {
        found[i] = b->slots[i].watched ? binding_fetch(b, t, i) : found[i];
    }
    standards known = standards_for(b->program, &b->which, t);
    verdict_by_expectation(b, t, found, &e->right);
    binding_check_guards(b, t, false);
    e->reads_outputs = scope_ok(&t->cl) && audit_outputs(b, t, found);
    const bool is_new_answer =
        scope_ok(&t->cl) && verdict_by_standards(b, t, &known, found, &e->right);
    save_once(b, t, &known, found, is_new_answer);
    if (scope_ok(&t->cl)) {
        accept(e, t, found);
    }
    e->examined = true;
    standards_free(&known);
    for (size_t i = 0; i < b->count; i++) {
        snapshot_free(&found[i]);
    }
}

void examination_prepare(examination *e, trial *t) {
    const binding *const b = &e->bound;
    t->checks_whole |= !e->examined;
    binding_restore(b, t);
    if (t->checks_whole || e->reads_outputs) {
        binding_poison(b, t, USER_POISON);
    }
    for (size_t i = 0; i < b->count && scope_ok(&t->cl); i++) {
        if (e->watches[i].count > 0 && (!e->reads_outputs || b->slots[i].original)) {
            watch_prepare(&e->watches[i], b, t, i);
        }
    }
}

void examination_check(examination *e, trial *t) {
    const binding *const b = &e->bound;
    if (!e->examined) {
        examine(e, t);
        return;
    }
    for (size_t i = 0; i < b->count && scope_ok(&t->cl); i++) {
        if (b->slots[i].watched && (t->checks_whole || b->arguments[i].role == ROLE_SUM)) {
            snapshot found = binding_fetch(b, t, i);
            verdict_on_sample(b, t, i, &found, &e->right);
            snapshot_free(&found);
        }
        const spot *const bad =
            e->watches[i].count > 0 ? watch_check(&e->watches[i], b, t, i) : NULL;
        if (bad) {
            verdict_on_scalar(b, t, i, bad->index,
                              scalar_load(b->arguments[i].type.scalar, bad->seen), &e->right);
        }
    }
    if (t->checks_whole) {
        binding_check_guards(b, t, false);
    }
}

static void open_case(examination *e, trial *t, const user_program *program, const kernel_case *c) {
    scope_own(&t->cl, release_answer, &e->right);
    binding_open(&e->bound, t, program, c);
}

// Runs the standard once in a scope of its own, so that its buffers serve the point afterwards.
static outcome run_standard(const trial *t, const user_program *program, const kernel_case *c,
                            standards *known) {
    plan planned = {t->planned->benchmark, t->device, .p = *t->p};
    plan_case(&planned, program, *c);
    trial own = {.cl = {.session = t->cl.session},
                 .planned = &planned,
                 .p = &planned.p,
                 .device = t->device};
    if (planned.skip.length > 0) {
        scope_fail(&own.cl, FAILURE_UNSUPPORTED, "%s", planned.skip.bytes);
    }
    examination *const e = allocate(1, sizeof *e);
    open_case(e, &own, program, c);
    if (scope_ok(&own.cl)) {
        standards_add(&own.cl, known, ENTRY_ATTEMPT, "", NULL, 0);
        binding_poison(&e->bound, &own, USER_POISON);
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

static void secure_standard(trial *t, const user_program *program, const kernel_case *judged,
                            standards *known) {
    const kernel_case c = case_standard(program, judged);
    const char *const title = c.is_reference ? "the reference" : "the point of --against";
    if (known->seen[ENTRY_ATTEMPT] >= MOST_ATTEMPTS) {
        scope_fail(&t->cl, FAILURE_REFERENCE,
                   "%s failed, so there is nothing to hold this point against", title);
        t->cl.failure.nothing_ran = true;
        return;
    }
    const outcome ran = run_standard(t, program, &c, known);
    if (ran.status != STATUS_OK) {
        // Whatever is wrong, it is not this point's answer.
        scope_fail(&t->cl, ran.status == STATUS_SKIPPED ? ran.kind : FAILURE_REFERENCE,
                   "in %s (%s): %s", title, c.kernel, ran.detail);
        t->cl.failure.nothing_ran = ran.nothing_ran;
    }
}

void examination_begin(examination *e, trial *t, const user_program *program) {
    const kernel_case c = case_of(program, t->p);
    standards known = standards_for(program, &c, t);
    const bool lacks_answer =
        t->planned->problem && known.count == 0 && scope_ok(&t->cl) && !t->rehearsal;
    if (lacks_answer && !c.is_reference && (program->reference || program->against.typed)) {
        secure_standard(t, program, &c, &known);
    }
    open_case(e, t, program, &c);
    if (lacks_answer && c.is_reference && scope_ok(&t->cl)) {
        standards_add(&t->cl, &known, ENTRY_ATTEMPT, "", NULL, 0);
    }
    standards_free(&known);
}
