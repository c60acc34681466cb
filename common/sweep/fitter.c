#include "sweep/fitter.h"

// A launch is lost in this.
#define SHORTEST_RUN_NS MILLISECOND

// A device idles for at most the time of one work-group at the end of a run (Graham 1966). So a run
// that lasts this many times as long is within 2% of the peak, whatever the number of units.
enum { GROUP_TIMES = 50 };

static int64_t amount_at(const fitter *f, int doublings) {
    return doublings < 0 ? f->scope.planned >> -doublings : f->scope.planned << doublings;
}

static fitting fit_at(const fitter *f, int doublings) {
    const int64_t amount = amount_at(f, doublings);
    return (fitting){.bytes = f->scope.axis == AXIS_SIZE ? amount : 0,
                     .items = f->scope.axis == AXIS_GLOBAL ? amount : 0,
                     .local = f->fit.local};
}

static bool can_run(const fitter *f, int doublings) {
    plan tried = plan_fit(f->planned, fit_at(f, doublings));
    const bool runs = tried.skip.length == 0;
    plan_free(&tried);
    return runs;
}

// There is no need to time the largest amount, since none follows it.
static void move_to(fitter *f, int doublings) {
    f->doublings = doublings;
    f->fit = fit_at(f, doublings);
    f->fit.settled = doublings == f->most_doublings;
}

fitter fitter_open(const plan *planned, fitting known) {
    fitter f = {.fit = known, .planned = planned};
    if (known.settled || planned->leeway.planned == 0) {
        f.fit.settled = true;
        return f;
    }
    f.fit = (fitting){.local = known.local};
    plan regrouped = plan_fit(planned, f.fit);
    f.scope = regrouped.leeway;
    f.fit.settled = regrouped.skip.length > 0;
    plan_free(&regrouped);
    if (f.fit.settled) {
        return f;
    }
    int fewest = 0;
    while (amount_at(&f, fewest) > f.scope.first && can_run(&f, fewest - 1)) {
        fewest--;
    }
    f.most_doublings = fewest;
    while (amount_at(&f, f.most_doublings + 1) <= f.scope.most &&
           can_run(&f, f.most_doublings + 1)) {
        f.most_doublings++;
    }
    move_to(&f, fewest);
    return f;
}

static bool wants_more(const fitter *f, int doublings, int64_t run_ns) {
    const int64_t enough_ns =
        MAX(SHORTEST_RUN_NS, f->scope.axis == AXIS_GLOBAL ? GROUP_TIMES * f->first_ns : 0);
    return doublings < f->most_doublings &&
           (amount_at(f, doublings) < f->scope.usual || run_ns < enough_ns);
}

bool fitter_observe(fitter *f, int64_t run_ns) {
    // More work cannot take less time, unless the driver left it undone.
    f->last_ns = MAX(f->last_ns, MAX(run_ns, 1));
    f->first_ns = f->first_ns > 0 ? f->first_ns : f->last_ns;
    // Twice the work takes at most twice as long, so steps that are safe by that need no run.
    int next = f->doublings;
    for (int64_t ns = f->last_ns; wants_more(f, next, ns) && 2 * ns <= LONGEST_RUN_NS; ns *= 2) {
        next++;
    }
    // While more groups take no longer than one, some of the device is still idle.
    const bool has_idle_units = f->scope.axis == AXIS_GLOBAL && 2 * f->last_ns < 3 * f->first_ns;
    if (next == f->doublings && has_idle_units && f->last_ns <= LONGEST_RUN_NS &&
        wants_more(f, next, f->last_ns)) {
        next++;
    }
    if (next == f->doublings) {
        f->fit.settled = true;
        return false;
    }
    move_to(f, next);
    return true;
}

bool fitter_limit_group(fitter *f, int64_t limit) {
    const int64_t local = f->fit.local > 0 ? f->fit.local : f->planned->asked.local;
    if (!(f->planned->asked.defaults & HAS(AXIS_LOCAL)) || limit < 1 || local <= limit) {
        return false;
    }
    *f = fitter_open(f->planned, (fitting){.local = power_of_two_from(limit + 1) / 2});
    return true;
}
