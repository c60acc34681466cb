// The judge of event clocks, on a simulated device and host.
#include "unit.h"

#include "measure/timekeeping.h"

enum { RUNS = 2000, SINGLE_WORK = 256 };

typedef struct {
    int64_t least_ns, most_ns; // of a delay
    uint64_t one_in;           // of the commands, if not all
    int from, until;           // the commands that it can befall, if not all
    bool spares_short_work;    // as when a host that spins is only preempted after a while
} host;

typedef struct {
    double rate, duration_rate; // of the stamps, and of durations on top of that
    bool rests_when_idle;
    bool in_series; // with a gap between commands, or an overlap if that is negative
    double gap_share;
    int64_t tick_ns;
} device;

typedef struct {
    host h;
    device d;
    double ns_per_work;
    int64_t launch_ns, now_ns, idle_ns, longest_work_ns;
    int commands;
} machine;

static const device HEALTHY = {.rate = 1, .duration_rate = 1};
static const host QUIET = {.most_ns = 100 * MICROSECOND};
static const host BUSY[] = {
    {.most_ns = 4 * MILLISECOND},
    {.most_ns = 24 * MILLISECOND},
    {.most_ns = 24 * MILLISECOND, .one_in = 2},
    {.most_ns = 24 * MILLISECOND, .spares_short_work = true},
    {.least_ns = 15 * MILLISECOND, .most_ns = 15 * MILLISECOND},
    {.least_ns = 15 * MILLISECOND, .most_ns = 15 * MILLISECOND, .spares_short_work = true},
    {.least_ns = 8 * MILLISECOND, .most_ns = 16 * MILLISECOND, .from = 4},
    {.least_ns = 120 * MILLISECOND, .most_ns = 120 * MILLISECOND, .one_in = 3},
    {.least_ns = 250 * MILLISECOND, .most_ns = 250 * MILLISECOND, .from = 4, .until = 5},
    {.least_ns = 250 * MILLISECOND, .most_ns = 250 * MILLISECOND, .until = 4},
    // From here on, the host leaves no room for commands that tell anything.
    {.least_ns = 210 * MILLISECOND, .most_ns = 210 * MILLISECOND, .from = 4},
    {.least_ns = 210 * MILLISECOND, .most_ns = 210 * MILLISECOND, .from = 12},
    {.most_ns = 500 * MILLISECOND},
};
enum { HOSTS_WITH_SHORT_DELAYS = 7, BEARABLE_HOSTS = 10 };

static int64_t delay_ns(const machine *m, int64_t work_ns) {
    const host *const h = &m->h;
    const bool befalls = m->commands >= h->from && (h->until == 0 || m->commands < h->until) &&
                         draw(MAX(1, h->one_in)) == 0 &&
                         (!h->spares_short_work || work_ns > MILLISECOND);
    return befalls ? h->least_ns + (int64_t)draw((uint64_t)(h->most_ns - h->least_ns) + 1) : 0;
}

static int64_t in_ticks(const machine *m, double ns) {
    return (int64_t)ns / MAX(1, m->d.tick_ns) * MAX(1, m->d.tick_ns);
}

static timed_work simulate(void *context, int64_t work) {
    machine *const m = context;
    const int64_t work_ns = 2 * MICROSECOND + (int64_t)((double)work * m->ns_per_work);
    const int64_t late_ns = m->launch_ns + delay_ns(m, work_ns);
    const int64_t early_ns = (int64_t)draw((uint64_t)late_ns);
    const bool is_series = m->d.in_series && work > SINGLE_WORK;
    const double start_ns =
        (double)(m->now_ns + (m->d.rests_when_idle ? -m->idle_ns : early_ns)) * m->d.rate;
    const double true_ns = (double)work_ns * m->d.rate;
    const double busy_ns = true_ns * m->d.duration_rate * (is_series ? 1 - m->d.gap_share : 1);
    timed_work t = {
        .before_ns = m->now_ns,
        .after_ns = m->now_ns + work_ns + late_ns,
        .events = {.first_start_ns = in_ticks(m, start_ns),
                   .last_end_ns = in_ticks(m, start_ns + (is_series ? true_ns : busy_ns))}};
    const int64_t span_ns = t.events.last_end_ns - t.events.first_start_ns;
    t.events.busy_ns = is_series ? (int64_t)busy_ns : span_ns;
    t.events.sound = event_fits_within(span_ns, work_ns + late_ns, m->d.tick_ns);
    m->now_ns = t.after_ns;
    m->idle_ns += late_ns;
    m->longest_work_ns = MAX(m->longest_work_ns, work_ns);
    m->commands++;
    return t;
}

// Of RUNS machines of all speeds. None of them may be given long work.
static int accusations(device d, host h) {
    int accused = 0;
    for (int i = 0; i < RUNS; i++) {
        machine m = {.h = h,
                     .d = d,
                     .ns_per_work = (double)((300 + draw(300)) << draw(8)),
                     .launch_ns = 10 * MICROSECOND << draw(6),
                     .now_ns = 1000 * SECOND};
        const clock_probe probe = {.run = simulate,
                                   .context = &m,
                                   .most_work = 1 << 22,
                                   .most_single_work = d.in_series ? SINGLE_WORK : 1 << 22,
                                   .tick_ns = d.tick_ns};
        accused += !timekeeping_of(&probe).keeps_time;
        assert_in_range(m.longest_work_ns, 0, 100 * MILLISECOND);
    }
    return accused;
}

static void a_healthy_clock_is_never_accused(void **state) {
    (void)state;
    const device healthy[] = {
        HEALTHY,
        {.rate = 1.005, .duration_rate = 1},
        {.rate = 0.995, .duration_rate = 1},
        {.rate = 1, .duration_rate = 1, .tick_ns = MILLISECOND},
        {.rate = 1, .duration_rate = 1, .in_series = true, .gap_share = 0.2},
        {.rate = 1, .duration_rate = 1, .in_series = true, .gap_share = -0.9},
    };
    for (size_t d = 0; d < COUNT_OF(healthy); d++) {
        assert_int_equal(accusations(healthy[d], QUIET), 0);
        for (size_t h = 0; h < COUNT_OF(BUSY); h++) {
            assert_int_equal(accusations(healthy[d], BUSY[h]), 0);
        }
    }
}

static void nor_is_one_that_rests_with_its_device(void **state) {
    (void)state;
    const device resting = {.rate = 1, .duration_rate = 1, .rests_when_idle = true};
    assert_int_equal(accusations(resting, QUIET), 0);
    for (size_t h = 0; h < HOSTS_WITH_SHORT_DELAYS; h++) {
        assert_int_equal(accusations(resting, BUSY[h]), 0);
    }
}

static void five_percent_shows_on_a_quiet_host(void **state) {
    (void)state;
    static const double WRONG[] = {0.024, 0.5, 0.75, 0.9, 0.95, 1.1, 2, 42};
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        assert_int_equal(accusations((device){.rate = WRONG[i], .duration_rate = 1}, QUIET), RUNS);
        assert_int_equal(accusations((device){.rate = 1, .duration_rate = WRONG[i]}, QUIET), RUNS);
    }
}

static void a_slow_clock_shows_on_any_host(void **state) {
    (void)state;
    for (size_t h = 0; h < COUNT_OF(BUSY); h++) {
        assert_int_equal(accusations((device){.rate = 0.5, .duration_rate = 1}, BUSY[h]), RUNS);
        assert_int_equal(accusations((device){.rate = 0, .duration_rate = 1}, BUSY[h]), RUNS);
    }
}

static void delays_hardly_ever_hide_a_fast_clock(void **state) {
    (void)state;
    for (size_t h = 0; h < BEARABLE_HOSTS; h++) {
        assert_in_range(accusations((device){.rate = 1, .duration_rate = 2}, BUSY[h]),
                        RUNS - RUNS / 100, RUNS);
    }
}

static void a_series_hides_no_wrong_durations(void **state) {
    (void)state;
    assert_int_equal(
        accusations((device){.rate = 1, .duration_rate = 0.5, .in_series = true}, QUIET), RUNS);
    assert_int_equal(accusations((device){.rate = 1, .duration_rate = 8, .in_series = true}, QUIET),
                     RUNS);
}

// As rusticl does, whose compiler also cuts a long loop short.
static timed_work run_briefly_with_fixed_stamps(void *context, int64_t work) {
    (void)work;
    int64_t *const now_ns = context;
    const int64_t before_ns = *now_ns;
    *now_ns += 100 * MICROSECOND;
    return (timed_work){
        .before_ns = before_ns,
        .after_ns = *now_ns,
        .events = {.first_start_ns = 2, .last_end_ns = 3, .busy_ns = 1, .sound = true}};
}

static void a_clock_that_never_moves_fails_however_brief_the_work(void **state) {
    (void)state;
    int64_t now_ns = 0;
    const clock_probe probe = {.run = run_briefly_with_fixed_stamps,
                               .context = &now_ns,
                               .most_work = 1 << 20,
                               .most_single_work = 1 << 20};
    assert_false(timekeeping_of(&probe).keeps_time);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_healthy_clock_is_never_accused),
        cmocka_unit_test(nor_is_one_that_rests_with_its_device),
        cmocka_unit_test(five_percent_shows_on_a_quiet_host),
        cmocka_unit_test(a_slow_clock_shows_on_any_host),
        cmocka_unit_test(delays_hardly_ever_hide_a_fast_clock),
        cmocka_unit_test(a_series_hides_no_wrong_durations),
        cmocka_unit_test(a_clock_that_never_moves_fails_however_brief_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
