// Spreads the samples of each point over the whole pass. Other work slows a processor for seconds
// at a time, so samples taken in one stretch show the moment more than the point.
#pragma once

#include "job/job.h"
#include "run/builders.h"
#include "search/strategy.h"
#include "view/progress.h"

// A point that waits for its last round.
typedef struct {
    choice chosen;
    request visit;
    builder *assigned; // or NULL
    bool wanted;       // false for one that is skipped or resumed
    int64_t spent_ns;  // on its visits
    double credit;     // what its visits added to progress.ahead
    bool visited;
    outcome early;   // of its visits so far. Unless this is ok, it is the point's row.
    sample *samples; // of those, where the link asks for them; owned
    size_t sample_count;
} waiting_point;

// How many points of a pass go through the rounds together, or 0 if each is measured in one go.
size_t rounds_batch_size(const settings *s, const job *j);

// Visits the points in every round but the last, which is the ordinary measurement.
void rounds_run(waiting_point *points, size_t count, worker_link *link, progress *shown);
