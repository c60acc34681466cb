#include "search/contest.h"

#include <math.h>
#include <stdlib.h>

// Beyond the first two, a point this far behind is not worth its turns.
#define FAR_BEHIND 0.8

static double merit_at(const contender *one, size_t at) {
    return at < one->repeats ? one->merits[at] : 0;
}

// The median of the merits before `end`, or NAN if there is none.
static double median_before(const contender *one, size_t end) {
    double *const sorted = allocate(one->repeats, sizeof *sorted);
    size_t count = 0;
    for (size_t i = 0; i < MIN(end, one->repeats); i++) {
        if (one->merits[i] > 0) {
            sorted[count++] = one->merits[i];
        }
    }
    const double median = median_of(sorted, count);
    free(sorted);
    return median;
}

void contest_add(contest *c, int64_t id, int64_t repeat, double merit) {
    const size_t known = c->numbers.count;
    const size_t at = numbering_of(&c->numbers, hash_bytes(0, &id, sizeof id));
    if (at == known) {
        c->items = room_for_one_more(c->items, known, sizeof *c->items);
        c->items[at] = (contender){id};
    }
    contender *const one = &c->items[at];
    one->merits = reallocate(one->merits, MAX(one->repeats, (size_t)repeat), sizeof *one->merits);
    for (; one->repeats < (size_t)repeat; one->repeats++) {
        one->merits[one->repeats] = 0;
    }
    one->merits[repeat - 1] = merit;
    bool failed = false;
    one->measured = 0;
    for (size_t i = 0; i < one->repeats; i++) {
        failed = failed || isnan(one->merits[i]);
        one->measured += one->merits[i] > 0;
    }
    one->pooled = failed ? NAN : median_before(one, one->repeats);
}

double contest_best(const contest *c) {
    double best = 0;
    for (size_t i = 0; i < c->numbers.count; i++) {
        best = fmax(best, c->items[i].pooled);
    }
    return best;
}

// Puts the contender in its place by what was known before `end`, if it is among the `most` best.
static void rank(heat *h, const contender *one, size_t end, size_t most) {
    const double merit = median_before(one, end);
    size_t place = h->count;
    for (; place > 0 && merit > median_before(h->leaders[place - 1], end); place--) {
        if (place < most) {
            h->leaders[place] = h->leaders[place - 1];
        }
    }
    if (place < most) {
        h->leaders[place] = one;
        h->count = MIN(h->count + 1, most);
    }
}

static heat ranked(const heat *h, size_t end) {
    heat sorted = {.first = h->first, .end = h->end};
    for (size_t i = 0; i < h->count; i++) {
        rank(&sorted, h->leaders[i], end, MOST_LEADERS);
    }
    return sorted;
}

// The best `most` of those that never failed, and were above `bar` before the heat.
static heat qualify(const contest *c, size_t first, double bar, size_t most) {
    heat h = {.first = first, .end = first + c->turns};
    for (size_t i = 0; i < c->numbers.count; i++) {
        if (!isnan(c->items[i].pooled) && median_before(&c->items[i], first) > bar) {
            rank(&h, &c->items[i], first, most);
        }
    }
    return h;
}

static heat first_heat(const contest *c) {
    heat h = qualify(c, 1, 0, MOST_LEADERS);
    while (h.count > 2 &&
           merit_at(h.leaders[h.count - 1], 0) < FAR_BEHIND * merit_at(h.leaders[0], 0)) {
        h.count--;
    }
    return h;
}

// Finds a turn that one of the leaders has yet to take. A lone leader takes none.
static bool find_missing(const heat *h, int64_t *id, int64_t *repeat) {
    for (size_t turn = h->first; turn < h->end && h->count > 1; turn++) {
        for (size_t i = 0; i < h->count; i++) {
            // Each turn starts with another leader, so that none always has the same place.
            const contender *const one = h->leaders[(turn + i) % h->count];
            if (merit_at(one, turn) == 0) {
                *id = one->id;
                *repeat = (int64_t)turn + 1;
                return true;
            }
        }
    }
    return false;
}

static heat current_heat(const contest *c) {
    heat h = first_heat(c);
    int64_t id = 0;
    int64_t repeat = 0;
    for (int held = 1; held < MOST_HEATS && h.count > 1 && !find_missing(&h, &id, &repeat);
         held++) {
        const contender *const champion = ranked(&h, h.end).leaders[0];
        heat next = qualify(c, h.end, median_before(champion, h.end), MOST_LEADERS - 1);
        if (next.count == 0) {
            break;
        }
        next.leaders[next.count++] = champion;
        h = next;
    }
    return h;
}

bool contest_next(const contest *c, int64_t *id, int64_t *repeat) {
    const heat h = current_heat(c);
    return find_missing(&h, id, repeat);
}

heat contest_result(const contest *c) {
    const heat h = current_heat(c);
    return ranked(&h, SIZE_MAX);
}

standing heat_standing(const heat *h, size_t place) {
    int turns = 0;
    int wins = 0;
    for (size_t turn = h->first; turn < h->end; turn++) {
        const double winner = merit_at(h->leaders[0], turn);
        const double other = merit_at(h->leaders[place], turn);
        turns += winner > 0 && other > 0;
        wins += winner > other && other > 0;
    }
    double chance = 0;
    for (int k = wins; k <= turns; k++) {
        chance += exp(lgamma(turns + 1) - lgamma(k + 1) - lgamma(turns - k + 1) - turns * M_LN2);
    }
    return turns < FEWEST_TURNS                                   ? STANDING_UNCONFIRMED
           : chance * (double)(h->count * (h->count - 1)) <= 0.05 ? STANDING_BEHIND
                                                                  : STANDING_LEVEL;
}

void contest_free(contest *c) {
    for (size_t i = 0; i < c->numbers.count; i++) {
        free(c->items[i].merits);
    }
    free(c->items);
    numbering_free(&c->numbers);
}
