// The judge of a sweep of the user's own code, which its tuning_hook appoints.
#pragma once

#include "search/strategy.h"
#include "sweep/plan.h"

typedef struct findings findings; // summary/findings.h

// What a referee may ask of the run.
typedef struct court court;
struct court {
    // Gives a point a row that says it failed: the one that was withheld, or a second.
    void (*condemn)(court *self, choice c, const outcome *verdict);
    // Measures a point that has its row. Only a failure gets another, which starts with `occasion`.
    void (*measure_again)(court *self, choice c, const char *occasion);
};

// Judges the points of one sweep by each other, in the supervisor, where a worker sees only one at
// a time. It is the first member of its own state.
struct referee {
    // Before anything is measured: each row that the output file has of the sweep, in order.
    void (*recall)(referee *self, choice c, row_status status, failure_kind failure);
    // Before a point is measured, and after. `review` may change a verdict, and returns false to
    // withhold the row of a failure until it knows more.
    void (*prepare)(referee *self, court *run, choice c);
    bool (*review)(referee *self, court *run, choice c, outcome *measured);
    // Whether the problem of that point needs a fair sample of its points, so that a search must
    // not yet avoid those that failed.
    bool (*is_polling)(referee *self, choice c);
    // No more is to be learned for now, so every row that was withheld is due.
    void (*settle)(referee *self, court *run);
    // Adds closing lines that need more than the rows; bench/answers has the others.
    void (*conclude)(const referee *self, const findings *found, text *out);
    void (*close)(referee *self); // frees it
};
