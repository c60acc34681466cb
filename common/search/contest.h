// The points that one search tried, and the confirmation of their leaders. Of many noisy results
// the best is partly luck, so the leaders are measured again, in turns that share the moment's
// noise. All of it follows from the results alone, so a resumed search goes on where it stopped.
#pragma once

#include "base/numbering.h"

// Nine turns are the fewest in which it is unlikely that any of five equals beats another in all.
enum { MOST_LEADERS = 5, FEWEST_TURNS = 9, MOST_HEATS = 3 };

typedef struct {
    int64_t id;
    double *merits; // by repeat, from the first: above 0, or 0 where there is none, or NAN
    size_t repeats;
    size_t measured; // how many of them are above 0
    double pooled;   // their median, or NAN if any is a failure
} contender;

// Set `turns`; the rest starts as 0. The owner calls contest_free.
typedef struct {
    size_t turns;
    contender *items;
    numbering numbers; // of `items`
} contest;

// A later result for the same repeat replaces the earlier. NAN is a failure.
void contest_add(contest *c, int64_t id, int64_t repeat, double merit);

// The highest pooled merit, or 0 while there is none.
double contest_best(const contest *c);

// Leaders that take turns. The first heat has the best of the first repeats. If its winner falls
// behind points that were measured only once, it meets those in another.
typedef struct {
    const contender *leaders[MOST_LEADERS]; // until the next contest_add
    size_t count;
    size_t first, end; // its turns, among a contender's merits
} heat;

// The next measurement to take, whose result must be added before the next call. False when the
// winner is confirmed.
bool contest_next(const contest *c, int64_t *id, int64_t *repeat);

// The heat that was last or is under way, best first. It is empty if every point failed.
heat contest_result(const contest *c);

typedef enum { STANDING_UNCONFIRMED, STANDING_LEVEL, STANDING_BEHIND } standing;

// How a leader stands to the first, by a sign test over the heat's turns. Those turns also picked
// the first, so the 5% is shared among all the pairs that could have been tested (Bonferroni).
standing heat_standing(const heat *h, size_t place);

void contest_free(contest *c);
