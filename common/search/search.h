// Chooses the points of a space that are worth trying, by Bayesian optimisation. It knows nothing
// of devices or clocks: the same seed and the same calls give the same points.
#pragma once

#include "cli/options.h"
#include "record/figure.h"
#include "search/space.h"

enum { DEFAULT_MAX_POINTS = 200, DEFAULT_SEED = 1, MOST_MAX_POINTS = 1000000 };

// The two entries of an option table that set them.
// clang-format off
#define SEARCH_OPTIONS(max_points, seed) \
    {"max-points", 0, "N", "Try at most N points of each problem. Default: 200.", option_count, \
     (max_points), .least = 1, .most = MOST_MAX_POINTS}, \
    {"seed", 0, "N", "Sets the search's random choices. Default: 1.", option_count, (seed), \
     .most = INT64_MAX}
// clang-format on

// A search gives up on finding one more allowed point after this many in a row that are not.
#define MOST_DRAWS INT64_C(4000000)

typedef struct search search;

// Borrows the space.
search *search_open(const search_space *space, uint64_t seed);
void search_close(search *s);

// Whether an allowed point can be found that was neither returned nor observed before.
bool search_has_more(search *s);

// The most promising such point, or ABSENT. Any number of points may be waiting for their results.
int64_t search_next(search *s);

// The same for the first allowed point in the order of the space, if that is soon found.
int64_t search_first(search *s);

// The same for one that is drawn at random, whatever is known.
int64_t search_at_random(search *s);

// Tells the result of a point, which need not have come from search_next. Only the order of merits
// counts, and more is better. NAN is a failure, which ranks last.
void search_observe(search *s, int64_t point, double merit);

// A figure as work done in a nanosecond, and back.
double merit_of(figure f);
figure figure_of_merit(double merit, figure_unit unit);
