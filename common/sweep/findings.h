// The little that a closing summary needs to remember of a sweep of any length.
#pragma once

#include "sweep/plan.h"

// The best row among those that differ only in shape and repeat. Rows with the driver's local size
// and rows of each other status are kept apart.
typedef struct {
    const benchmark *benchmark;
    point p;
    row_status status;
    unsigned notes;
    int64_t median_ns, wall_ns, queued_ns;
    double gb_per_s;
    char params[200];
} finding;

const char *finding_variant(const finding *f);

// One device's findings. Starts as {0}.
struct findings {
    finding *items;
    size_t count;
    const findings *host; // those of the host variants, which every look-up includes
};

void findings_add(findings *self, const plan *planned, const result *row, unsigned notes);
void findings_free(findings *self);

// What to look for. `like` starts as point_empty(), where ABSENT matches anything.
typedef struct {
    const char *benchmark;
    const char *variant; // NULL for any
    point like;
    row_status status;
} finding_query;

#define ANY_STATUS STATUS_COUNT

// Matches ok rows.
finding_query query_for(const char *benchmark_name, const char *variant_name);

// The device's first match after `previous`, which is NULL at first. NULL at the end.
const finding *findings_next(const findings *self, const finding_query *query,
                             const finding *previous);

// Of the matches at the largest size, the fastest. NULL when there is none.
const finding *findings_best(const findings *self, const finding_query *query);

// The smallest size above `after` among the matches, or ABSENT.
int64_t findings_next_size(const findings *self, const finding_query *query, int64_t after);
