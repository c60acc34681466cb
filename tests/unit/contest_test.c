#include "unit.h"

#include <math.h>

#include "search/contest.h"

typedef double (*merit_function)(int64_t id, int64_t repeat);

// Tries the points 0 to 9, and confirms them. Returns how many measurements that took.
static int hold_contest(contest *c, merit_function merit) {
    *c = (contest){.turns = FEWEST_TURNS};
    for (int64_t id = 0; id < 10; id++) {
        contest_add(c, id, 1, merit(id, 1));
    }
    int taken = 0;
    for (int64_t id = 0, repeat = 0; contest_next(c, &id, &repeat); taken++) {
        contest_add(c, id, repeat, merit(id, repeat));
    }
    return taken;
}

// Point 9 was lucky once, and 8 and 7 swap places from turn to turn.
static double with_luck(int64_t id, int64_t repeat) {
    return id == 9   ? (repeat == 1 ? 120 : 105.5)
           : id == 7 ? (repeat % 2 ? 107 : 108.5)
                     : 100 + (double)id;
}

static void luck_does_not_win_and_a_tie_is_called_one(void **state) {
    (void)state;
    contest c;
    assert_int_equal(hold_contest(&c, with_luck), MOST_LEADERS * FEWEST_TURNS);
    const heat h = contest_result(&c);
    const int64_t ids[] = {8, 7, 6, 9, 5};
    for (size_t place = 0; place < COUNT_OF(ids); place++) {
        assert_int_equal(h.leaders[place]->id, ids[place]);
        assert_int_equal(heat_standing(&h, place), place < 2 ? STANDING_LEVEL : STANDING_BEHIND);
    }
    contest_free(&c);
}

static double slower_later(int64_t id, int64_t repeat) {
    return (100 + (double)id) / (repeat == 1 ? 1 : 2);
}

static void a_machine_that_slows_down_does_not_change_the_winner(void **state) {
    (void)state;
    contest c;
    assert_int_equal(hold_contest(&c, slower_later), (5 + 5 + 2) * FEWEST_TURNS);
    const heat h = contest_result(&c);
    assert_int_equal(h.leaders[0]->id, 9);
    assert_int_equal(h.leaders[0]->measured, 1 + MOST_HEATS * FEWEST_TURNS);
    assert_int_equal(heat_standing(&h, 1), STANDING_BEHIND);
    contest_free(&c);
}

static double failing_late(int64_t id, int64_t repeat) {
    return id == 9 && repeat == 4 ? NAN : pow(2, (double)id);
}

static void a_leader_that_fails_makes_room(void **state) {
    (void)state;
    contest c;
    hold_contest(&c, failing_late);
    const heat h = contest_result(&c);
    assert_int_equal(h.count, 2);
    assert_int_equal(h.leaders[0]->id, 8);
    assert_int_equal(heat_standing(&h, 1), STANDING_BEHIND);
    contest_free(&c);
}

static double by_chance(int64_t id, int64_t repeat) {
    (void)id, (void)repeat;
    return 100 + (double)draw(1000000) / 1e6;
}

static void equal_points_are_seldom_called_slower(void **state) {
    (void)state;
    int accusing = 0;
    for (int search = 0; search < 1000; search++) {
        contest c;
        hold_contest(&c, by_chance);
        const heat h = contest_result(&c);
        bool accuses = false;
        for (size_t place = 1; place < h.count; place++) {
            accuses |= heat_standing(&h, place) == STANDING_BEHIND;
        }
        accusing += accuses;
        contest_free(&c);
    }
    assert_in_range(accusing, 1, 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(luck_does_not_win_and_a_tie_is_called_one),
        cmocka_unit_test(a_machine_that_slows_down_does_not_change_the_winner),
        cmocka_unit_test(equal_points_are_seldom_called_slower),
        cmocka_unit_test(a_leader_that_fails_makes_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
