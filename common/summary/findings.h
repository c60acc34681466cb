// What answers need to remember of one device's rows, however many there are.
#pragma once

#include "summary/pool.h"
#include "summary/rivals.h"

// A row for each point, with its repeats pooled as pool.h has it. Of thousands of points, those
// that another shape beats are forgotten. Starts as {0}, and owns copies of the rows.
typedef struct findings {
    struct finding **items;
    uint64_t *points; // the hash of each
    size_t count;
    const struct findings *host; // those of the host variants, which findings_best includes
} findings;

// Rows that an earlier call returned do not outlast this one.
void findings_add(findings *self, const result *row);
void findings_add_pooled(findings *self, const measurement *m);
void findings_free(findings *self);

typedef enum {
    AT_LARGEST_SIZE,
    AT_ANY_SIZE,
    BEYOND_CACHES, // at any size that is not cache-sized, else at the largest
} size_rule;

// What to look for. A member that is left out matches every row, and so does an empty cell.
typedef struct {
    const char *benchmark;
    const char *variants, *memory, *data; // each a list with spaces
    int64_t bytes, pattern_bytes;
    uint64_t problem; // as problem_hash gives it
    bool automatic;   // only rows that left the local size to the driver
    bool failed;      // failed rows instead of those with a figure
    size_rule best;   // where findings_best looks
} query;

// The device's next match, or NULL at the end. `cursor` starts as 0.
const result *findings_next(const findings *self, const query *wanted, size_t *cursor);

// NULL when nothing matches.
const result *findings_best(const findings *self, const query *wanted);

// The best match at the next size above that of `previous`, which is NULL at first. NULL at the
// end.
const result *findings_next_size(const findings *self, query wanted, const result *previous);

// Whether a row that the functions above returned is noted `noisy`, or has repeats far apart. Its
// range covers the repeats, and the samples of a noisy row from the fastest to the 95th percentile.
bool finding_is_noisy(const result *row, figure *low, figure *high);
