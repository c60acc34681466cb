#include "search/search.h"

#include <math.h>
#include <stdlib.h>

#include "search/pool.h"

enum {
    RANDOM_TRIES = 10,                     // before the model has a say
    FITTED_MEMBERS = MOST_MEMBERS * 3 / 4, // leaves room for the tries until the next fit
    SAMPLED_CANDIDATES = 1 << 11,          // are kept at each fit, and as many more are drawn
    MOST_CANDIDATES = 1 << 14,             // bounds the memory that climbing can take between fits
    DRAWS_AT_ONCE = 1 << 17,
    NEIGHBOURS_AT_ONCE = 64,
    NEIGHBOUR_DRAWS = 32 * NEIGHBOURS_AT_ONCE,
};

typedef struct {
    int64_t point;
    double merit; // -INFINITY for a failure, and NAN until it is observed
} attempt;

struct search {
    const search_space *space;
    uint64_t random;
    space_walk walk, fair_walk; // for candidates, and for search_at_random
    attempt *tries;
    numbering tried; // numbers `tries`
    size_t observed;
    pool candidates;
    bool whole; // every allowed point is a candidate
    model model;
    size_t members[MOST_MEMBERS]; // among `tries`
    size_t modelled;              // how many tries were offered to the model
    size_t observed_at_fit;
};

static bool offer(search *s, int64_t point) {
    const bool is_new = point != ABSENT && !pool_has(&s->candidates, point) &&
                        numbering_find(&s->tried, point_hash(point)) == ABSENT &&
                        space_allows(s->space, point);
    if (is_new) {
        pool_add(&s->candidates, point);
    }
    return is_new;
}

// Adds up to `wanted` random candidates. Returns whether it went through the whole space.
static bool draw(search *s, size_t wanted, int64_t most_draws) {
    int64_t draws = 0;
    for (; wanted > 0 && draws < MIN(most_draws, s->space->count); draws++) {
        wanted -= offer(s, space_step(s->space, &s->walk));
    }
    return draws == s->space->count;
}

search *search_open(const search_space *space, uint64_t seed) {
    search *const s = allocate(1, sizeof *s);
    *s = (search){space, seed, .candidates = {space}, .model = model_make(space->dimensions)};
    s->walk.key = random_below(&s->random, UINT64_MAX);
    s->fair_walk.key = ~s->walk.key;
    s->whole = draw(s, SAMPLED_CANDIDATES, DRAWS_AT_ONCE);
    return s;
}

void search_close(search *s) {
    pool_free(&s->candidates);
    model_free(&s->model);
    numbering_free(&s->tried);
    free(s->tries);
    free(s);
}

static attempt *attempt_at(search *s, int64_t point) {
    const size_t known = s->tried.count;
    const size_t at = numbering_of(&s->tried, point_hash(point));
    if (at == known) {
        s->tries = room_for_one_more(s->tries, known, sizeof *s->tries);
        s->tries[at] = (attempt){point, NAN};
        pool_take(&s->candidates, point);
    }
    return &s->tries[at];
}

void search_observe(search *s, int64_t point, double merit) {
    attempt *const a = attempt_at(s, point);
    s->observed += isnan(a->merit) ? 1 : 0;
    a->merit = isnan(merit) ? -INFINITY : merit;
}

double merit_of(figure f) {
    return figure_is_rate(f) ? f.value : 1 / f.value;
}

figure figure_of_merit(double merit, figure_unit unit) {
    return (figure){merit_of((figure){merit, unit}), unit};
}

// The x below which a standard normal falls with probability `share`. Newton's method converges
// from 0, since the curve bends away from there on both sides.
static double normal_quantile(double share) {
    double x = 0;
    for (int step = 0; step < 12; step++) {
        x -= (erfc(-x * M_SQRT1_2) / 2 - share) * sqrt(2 * M_PI) * exp(x * x / 2);
    }
    return x;
}

// The normal scores of the members' ranks. Times span orders of magnitude and failures have none,
// but these always look as the model expects.
static void score_members(const search *s, double *scores) {
    for (size_t i = 0; i < s->model.count; i++) {
        const double merit = s->tries[s->members[i]].merit;
        double below = 0;
        double known = 0;
        for (size_t j = 0; j < s->model.count; j++) {
            const double other = s->tries[s->members[j]].merit;
            below += other < merit ? 1 : other == merit ? 0.5 : 0;
            known += !isnan(other);
        }
        scores[i] = isnan(merit) ? NAN : normal_quantile(below / known);
    }
}

static void add_member(search *s, size_t at) {
    if (s->model.count < MOST_MEMBERS) {
        float *const place = allocate(s->space->dimensions, sizeof *place);
        point_place(s->space, s->tries[at].point, place);
        s->members[s->model.count] = at;
        model_add(&s->model, place);
        free(place);
    }
}

static int order_by_merit(const void *first, const void *second) {
    const attempt *const a = *(const attempt *const *)first;
    const attempt *const b = *(const attempt *const *)second;
    return a->merit != b->merit ? ORDER(b->merit, a->merit) : ORDER(a, b);
}

// The members become the observed tries, best first. Of too many, half are the best and the rest
// are spread evenly over the others.
static void choose_members(search *s) {
    const attempt **const ranked = allocate(s->observed, sizeof *ranked);
    size_t count = 0;
    for (size_t i = 0; i < s->tried.count; i++) {
        if (!isnan(s->tries[i].merit)) {
            ranked[count++] = &s->tries[i];
        }
    }
    qsort(ranked, count, sizeof *ranked, order_by_merit);
    s->model.count = 0;
    const size_t half = FITTED_MEMBERS / 2;
    for (size_t i = 0; i < MIN(count, FITTED_MEMBERS); i++) {
        const bool spread = count > FITTED_MEMBERS && i > half;
        const size_t rank = spread ? half + (i - half) * (count - half) / half : i;
        add_member(s, (size_t)(ranked[rank] - s->tries));
    }
    free(ranked);
}

static void refit(search *s) {
    double scores[MOST_MEMBERS];
    choose_members(s);
    score_members(s, scores);
    model_fit(&s->model, scores);
    for (size_t i = 0; i < s->tried.count; i++) {
        if (isnan(s->tries[i].merit)) {
            add_member(s, i);
        }
    }
    s->modelled = s->tried.count;
    s->observed_at_fit = s->observed;
    pool_trim(&s->candidates, SAMPLED_CANDIDATES);
    if (!s->whole) {
        draw(s, SAMPLED_CANDIDATES, DRAWS_AT_ONCE);
    }
}

static void add_neighbours(search *s, int64_t point) {
    size_t added = 0;
    for (size_t i = 0; i < NEIGHBOUR_DRAWS && added < NEIGHBOURS_AT_ONCE; i++) {
        added += offer(s, space_neighbour(s->space, point, &s->random));
    }
}

// A sample of a large space misses its peaks, so the candidates climb: from the best point so far,
// and from the favourite for as long as that finds a better one.
static void climb(search *s, const double *scores, const evidence *e) {
    size_t best = 0;
    for (size_t i = 0; i < s->model.count; i++) {
        best = scores[i] > scores[best] ? i : best;
    }
    int64_t from = s->tries[s->members[best]].point;
    for (size_t step = 0; step <= s->space->dimensions; step++) {
        const size_t rated = s->candidates.count;
        add_neighbours(s, from);
        pool_rate(&s->candidates, rated, &s->model, e);
        const int64_t favourite = pool_favourite(&s->candidates);
        if (favourite == from || favourite == ABSENT) {
            return;
        }
        from = favourite;
    }
}

static void rate_candidates(search *s) {
    // A fit is dear, and says little that is new until there is a good deal more to learn from.
    const bool full = s->model.count + s->tried.count - s->modelled > MOST_MEMBERS ||
                      s->candidates.count > MOST_CANDIDATES;
    if (s->observed > s->observed_at_fit + (full ? 0 : s->observed_at_fit / 6)) {
        refit(s);
    }
    for (; s->modelled < s->tried.count; s->modelled++) {
        add_member(s, s->modelled);
    }
    double scores[MOST_MEMBERS] = {0};
    score_members(s, scores);
    const evidence e = model_weigh(&s->model, scores);
    pool_rate(&s->candidates, 0, &s->model, &e);
    if (!s->whole) {
        climb(s, scores, &e);
    }
}

bool search_has_more(search *s) {
    if (pool_favourite(&s->candidates) == ABSENT && !s->whole) {
        draw(s, 1, MOST_DRAWS);
    }
    return pool_favourite(&s->candidates) != ABSENT;
}

int64_t search_next(search *s) {
    if (s->tried.count >= RANDOM_TRIES && s->observed > 1) {
        rate_candidates(s);
    }
    return search_has_more(s) ? attempt_at(s, pool_favourite(&s->candidates))->point : ABSENT;
}

int64_t search_first(search *s) {
    for (int64_t point = 0; point < MIN(s->space->count, DRAWS_AT_ONCE); point++) {
        if (space_allows(s->space, point)) {
            return attempt_at(s, point)->point;
        }
    }
    return search_next(s);
}

int64_t search_at_random(search *s) {
    for (int64_t draws = 0; draws < MIN(s->space->count, MOST_DRAWS); draws++) {
        const int64_t point = space_step(s->space, &s->fair_walk);
        if (numbering_find(&s->tried, point_hash(point)) == ABSENT &&
            space_allows(s->space, point)) {
            return attempt_at(s, point)->point;
        }
    }
    return search_next(s);
}
