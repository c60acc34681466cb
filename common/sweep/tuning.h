// The one hook for a benchmark whose points come from the user's own code, and so are known only at
// run time. Its variants compute the same, so a search looks for one winner among them.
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
typedef struct referee referee;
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

struct tuning_hook {
    const option *(*list_options)(void); // in place of the descriptor's
    // Takes the operands, and gives the descriptors that run in this one's place, which end with
    // NULL and last as long as the process. On refusal, `problem` says why and the result is NULL.
    const benchmark *const *(*make)(sweep_request *request, const string_list *operands,
                                    text *problem);
    // Pure. A combination for which it is false is no point, and gets no row.
    bool (*admits)(const benchmark *b, const point *p, const device_info *device);
    // The source and the options that a point's steps will build, so that it can be compiled ahead.
    void (*add_program)(const plan *planned, text *source, text *options);
    // What was chosen for a point, as options that each start with a space.
    void (*add_choices)(const plan *planned, text *out);
    // Borrows the sweep.
    referee *(*appoint)(const sweep *of);
};
