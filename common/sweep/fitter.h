// Fits a default point to its device. A driver's count of compute units may be 1 or 9999, and says
// nothing of their speed, while a GPU that is busy for half a second may be reset. So the work
// starts small, and grows only as far as the time of the last run shows to be useful and safe.
// Amounts are the plan's, doubled or halved, so that runs on one device mostly agree.
#pragma once

#include "sweep/plan.h"

#define LONGEST_RUN_NS (100 * MILLISECOND)

typedef struct {
    fitting fit; // to set up next

    const plan *planned; // borrowed
    leeway scope;
    int doublings, most_doublings; // of the planned amount; below 0, halvings
    int64_t first_ns, last_ns;
} fitter;

// `known` is the point's fit if that is settled, and otherwise only gives its local size.
fitter fitter_open(const plan *planned, fitting known);

// Takes the time of a run with `fit`, which must not be settled. False if `fit` stays as it is.
bool fitter_observe(fitter *f, int64_t run_ns);

// The kernel takes groups of at most `limit`. True if that changes `fit`.
bool fitter_limit_group(fitter *f, int64_t limit);
