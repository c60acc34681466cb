// What it costs to launch a kernel: alone and waited for, or as one of a batch.
#include <inttypes.h>

#include "measure/trial.h"

extern const char launch_cl[];

enum { ROUND_TRIP, BATCHED };
enum { BATCH = AXIS_OWN };

static const axis OWN_AXES[] = {
    {"batch", NULL, "Launches between two waits.", "whole numbers from 1 to 100000", 1, 100000},
    {0},
};

typedef struct {
    buffer *counter;
    uint32_t totals[2]; // of the launches, and of the marks of their runs
} launch_state;

static void plan_point(plan *out) {
    plan_launch(out);
    plan_buffer(out, MEMORY_DEVICE, 2 * sizeof(uint32_t));
    out->host_timed = true;
    if (out->p.variant == BATCHED) {
        out->batch = out->p.at[BATCH];
        out->events = 0;
    }
}

static void source(const plan *planned, text *out) {
    plain_kernel(out, launch_cl, planned);
}

static void setup(trial *t, void *state) {
    launch_state *const s = state;
    s->counter = trial_buffer(t, MEMORY_DEVICE, sizeof s->totals);
    const pattern zero = pattern_repeating(&(uint8_t){0}, 1);
    contents_store(&t->cl, whole(s->counter), &zero, BY_TRANSFER);
    trial_build(t, "clsweep_count");
    trial_add_buffer(t, s->counter);
    trial_add_count(t, t->p->global - 1);
}

// With a mark for each run, a launch too many in one cannot make up for one too few in another.
static void mark_run(trial *t, void *state) {
    launch_state *const s = state;
    const uint32_t mark = random_word(0, t->serial);
    kernel marked = t->kernel;
    kernel_add_value(&t->cl, &marked, &mark, sizeof mark);
    s->totals[0] += (uint32_t)t->planned->batch;
    s->totals[1] += (uint32_t)t->planned->batch * mark;
}

// Only the last launch has an event, as in a program that does not profile.
static void run(trial *t, void *state) {
    for (int64_t i = 1; i < t->planned->batch; i++) {
        kernel_launch(&t->cl, &t->kernel, NULL);
    }
    trial_launch(t, state);
}

// In a C program, every run has the mark of the one that was rehearsed.
static const char *spell_totals(const pattern *self, spelling *out) {
    const launch_state *const s = self->context;
    return spell_function(out, "totals", "return run * (i == 0 ? %" PRIu32 " : %#" PRIx32 "U);",
                          s->totals[0], s->totals[1]);
}

static void audit(trial *t, void *state) {
    const launch_state *const s = state;
    if (scope_trace(&t->cl)) {
        contents_check(&t->cl, whole(s->counter), &(pattern){.context = s, .spell = spell_totals},
                       BY_TRANSFER, "the count of launches", 0);
        return;
    }
    uint32_t found[2] = {0};
    contents_fetch(&t->cl, whole(s->counter), found);
    if (found[0] != s->totals[0] || found[1] != s->totals[1]) {
        scope_fail(&t->cl, FAILURE_MISMATCH,
                   "expected %" PRIu32 " launches to have run, found %" PRIu32 "%s", s->totals[0],
                   found[0], found[0] == s->totals[0] ? ", but in other runs than their own" : "");
    }
}

#define AXES_USED (HAS(AXIS_GLOBAL) | HAS(AXIS_LOCAL))

static const variant VARIANTS[] = {
    [ROUND_TRIP] = {"round-trip", AXES_USED, setup, run, mark_run, .audit = audit, .unit = UNIT_NS},
    [BATCHED] = {"batched", AXES_USED | HAS(BATCH), setup, run, mark_run, .audit = audit,
                 .unit = UNIT_NS},
    {0},
};

static const grid DEFAULTS[] = {
    {FULL_ONLY, NULL, {.own = {"10,100,1000"}, .global = "1", .local = "1,auto"}},
    {QUICK_ONLY, NULL, {.own = {"100"}, .global = "1", .local = "1"}},
};

const benchmark launch_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples =
        (const char *const[]){"clsweep-launch -d gpu",
                              "The round trip, the time in the queue, and the cost in a batch.",
                              "clsweep-launch --variant batched --batch 1..4096",
                              "How the cost falls with the batch's length.", NULL},
    .description = "Times are the host's, per launch. The kernel only counts its launches.",
    .axes = OWN_AXES,
    .variants = VARIANTS,
    GRIDS(DEFAULTS),
    .state_bytes = sizeof(launch_state),
    .plan = plan_point,
    .source = source,
};
