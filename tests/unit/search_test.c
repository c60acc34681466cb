#include "unit.h"

#include <math.h>
#include <stdlib.h>

#include "search/search.h"

static search_space space_grid(const int64_t *sides, size_t count) {
    search_space space = {.count = 1};
    for (size_t i = 0; i < count; i++) {
        space_add_range(&space, sides[i]);
    }
    return space;
}

// A bowl with its top at position 3 of every dimension, and failures along one edge.
static double bowl(const search_space *space, int64_t point) {
    int64_t positions[16];
    space_locate(space, point, positions);
    double merit = 0;
    for (size_t d = 0; d < space->dimensions; d++) {
        merit -= (double)(d + 1) * pow((double)positions[d] - 3, 2);
    }
    return positions[0] >= 6 ? NAN : merit;
}

// The best merit after `tries`, of which `ahead` are chosen before their results come.
static double climb_bowl(const search_space *space, size_t tries, size_t ahead) {
    search *const s = search_open(space, 1);
    int64_t *const points = allocate(tries + ahead, sizeof *points);
    double best = -INFINITY;
    for (size_t done = 0, chosen = 0; done < tries && best < 0; done++) {
        for (; chosen <= done + ahead; chosen++) {
            points[chosen] = search_next(s);
            assert_true(points[chosen] >= 0 && space_allows(space, points[chosen]));
        }
        search_observe(s, points[done], bowl(space, points[done]));
        best = fmax(best, bowl(space, points[done]));
    }
    free(points);
    search_close(s);
    return best;
}

static const int64_t EIGHTS[] = {8, 8, 8, 8, 8, 8, 8, 8, 8, 8};

static void it_finds_one_point_in_32768_despite_failures(void **state) {
    (void)state;
    search_space space = space_grid(EIGHTS, 5);
    assert_true(climb_bowl(&space, 100, 0) == 0);
    assert_true(climb_bowl(&space, 150, 16) == 0);
    space_free(&space);
}

static bool one_in_ten_thousand(void *context, int64_t point) {
    (void)context;
    return point % 10007 == 5;
}

static bool none(void *context, int64_t point) {
    (void)point;
    ++*(int64_t *)context;
    return false;
}

static void a_billion_combinations_may_be_sparse_or_empty(void **state) {
    (void)state;
    search_space space = space_grid(EIGHTS, 10);
    space.allows = one_in_ten_thousand;
    assert_true(isfinite(climb_bowl(&space, 20, 0)));

    int64_t asked = 0;
    space.allows = none;
    space.context = &asked;
    search *const s = search_open(&space, 1);
    assert_true(search_next(s) == ABSENT);
    assert_in_range(asked, MOST_DRAWS, 2 * MOST_DRAWS);
    search_close(s);
    space_free(&space);
}

static bool odd(void *context, int64_t point) {
    (void)context;
    return point % 2 == 1;
}

static void every_allowed_point_comes_once_even_past_the_models_size(void **state) {
    (void)state;
    search_space space = space_grid((const int64_t[]){7, 1, 10, 10}, 4);
    space.allows = odd;
    search *const s = search_open(&space, 7);
    bool seen[700] = {[1] = true};
    search_observe(s, 1, 5); // as from a resumed file
    for (int i = 1; i < 350; i++) {
        const int64_t point = search_next(s);
        assert_true(point >= 0 && point % 2 == 1 && !seen[point]);
        seen[point] = true;
        search_observe(s, point, i < 30 ? NAN : (double)draw(10));
    }
    assert_true(search_next(s) == ABSENT);
    search_close(s);
    space_free(&space);
}

static void a_walk_visits_every_point_once(void **state) {
    (void)state;
    for (int64_t count = 1; count <= 130; count++) {
        search_space space = space_grid(&count, 1);
        space_walk walk = {draw(UINT64_MAX)};
        int visits[130] = {0};
        for (int64_t i = 0; i < 2 * count; i++) {
            assert_int_equal(visits[space_step(&space, &walk)]++, i / count);
        }
        space_free(&space);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_one_point_in_32768_despite_failures),
        cmocka_unit_test(a_billion_combinations_may_be_sparse_or_empty),
        cmocka_unit_test(every_allowed_point_comes_once_even_past_the_models_size),
        cmocka_unit_test(a_walk_visits_every_point_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
