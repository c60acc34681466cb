#include "measure/measurement.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "measure/sensors.h"
#include "measure/statistics.h"
#include "opencl/discover.h"
#include "opencl/ring.h"
#include "opencl/session.h"
#include "os/os.h"

#define QUICK_BUDGET_NS (15 * MILLISECOND)
#define WARM_UP_NS (2 * MILLISECOND)
// An H100's sensors go on for 0.1 s telling of a limit that the point before has touched.
#define SENSOR_LAG_NS (250 * MILLISECOND)
#define STEADY_SPREAD 0.005
#define NOISY_SPREAD 0.05
enum { FEWEST_SLOW_SAMPLES = 3 };

static void take_step(measurement *m, trial_step step) {
    if (step && scope_ok(&m->t.cl)) {
        step(&m->t, m->state);
    }
}

// Drivers allocate lazily, so only this stands between a large point and the OOM killer.
static void check_host_memory(scope *s, int64_t needed) {
    const int64_t headroom = RING_BYTES + 128 * MIB;
    if (needed < 16 * MIB || needed < os_available_memory_bytes() - headroom) {
        return;
    }
    buffers_release_idle(s);
    const int64_t available = os_available_memory_bytes();
    if (needed > available - headroom) {
        scope_fail(
            s, FAILURE_NO_MEMORY, "needs %s of host memory and %s to work in, and %s is free",
            readable_bytes(needed).s, readable_bytes(headroom).s, readable_bytes(available).s);
    }
}

// AMD's driver puts what does not fit into the host's memory, with no error.
static void check_device_memory(scope *s, int64_t needed) {
    const session *const on = s->session;
    if (!scope_ok(s) || needed <= free_device_bytes(on->id, on->device)) {
        return;
    }
    buffers_release_idle(s);
    const int64_t available = free_device_bytes(on->id, on->device);
    if (needed > available) {
        scope_fail(s, FAILURE_NO_MEMORY, "needs %s of device memory, and %s is free",
                   readable_bytes(needed).s, readable_bytes(available).s);
    }
}

// Straight after a run, so that the card is still under load, and seldom enough to cost 1%.
static void read_sensors(measurement *m) {
    const int64_t start_ns = os_now_ns();
    if (start_ns >= m->sensors_due_ns && scope_ok(&m->t.cl)) {
        m->sensors = sensors_read(m->t.device);
        int64_t *const since_ns = &m->t.cl.session->throttled_since_ns;
        const bool shows = sensors_show_throttling(&m->sensors, m->t.device);
        *since_ns = !shows ? 0 : *since_ns ? *since_ns : start_ns;
        m->throttled = shows && start_ns - *since_ns >= SENSOR_LAG_NS;
        m->sensors_due_ns = start_ns + MAX(10 * MILLISECOND, 100 * (os_now_ns() - start_ns));
    }
}

static sample time_run(measurement *m) {
    scope *const s = &m->t.cl;
    take_step(m, m->steps->before_sample);
    const int64_t start = os_now_ns();
    take_step(m, m->steps->run);
    scope_await_events(s);
    const int64_t wall_ns = os_now_ns() - start;
    const event_times times =
        m->event_clock == CLOCK_SOUND ? clock_read(s, wall_ns) : (event_times){0};
    scope_drop_events(s);
    session_step(s->session);
    const int64_t batch = m->t.planned->batch;
    return (sample){
        .wall_ns = MAX(1, wall_ns / batch),
        .event_ns = times.sound ? (times.last_end_ns - times.first_start_ns) / batch : ABSENT,
        .queued_ns = times.sound ? times.queued_ns : ABSENT,
    };
}

static bool is_checked_by_host(const measurement *m) {
    return m->rule.check_all || (m->runs == 1 && m->taken->proven.serial == 0);
}

// Other checks are too brief to be announced as a phase.
static sample check_run(measurement *m) {
    session *const on = m->t.cl.session;
    const phase running = on->now;
    const phase checking = is_checked_by_host(m) ? PHASE_VERIFY : running;
    session_enter(on, checking);
    trial_poison(&m->t, is_checked_by_host(m));
    take_step(m, m->steps->poison);
    session_enter(on, running);
    const sample taken = time_run(m);
    if (running == PHASE_SAMPLE) {
        read_sensors(m);
    }
    session_enter(on, checking);
    take_step(m, m->steps->verify);
    trial_check(&m->t);
    session_enter(on, running);
    return taken;
}

// Whether the event leaves out most of the host's time, and far more than a launch takes.
static bool is_hollow(const measurement *m, const sample *one) {
    return m->t.planned->all_on_device && one->event_ns != ABSENT &&
           one->event_ns < one->wall_ns / 4 && one->wall_ns > MILLISECOND &&
           one->wall_ns / 20 > m->t.cl.session->least_delay_ns;
}

static sample run_once(measurement *m) {
    scope *const s = &m->t.cl;
    if (!scope_ok(s)) {
        return (sample){0};
    }
    m->runs++;
    const sample taken = check_run(m);
    m->was_covered |= !is_hollow(m, &taken);
    s->failure.runs = scope_ok(s) ? 0 : m->runs;
    if (s->failure.status == STATUS_WRONG && m->runs > 1) {
        outcome_preface(&s->failure, "in run %" PRId64 ", ", m->runs);
    }
    return taken;
}

static void use_digest(measurement *m) {
    if (!m->rule.check_all && scope_ok(&m->t.cl)) {
        outputs_use_digest(&m->t.outputs, &m->t.cl, m->t.planned->bytes_moved, m->t.serial,
                           &m->taken->proven);
    }
}

// A run that is no sample. The digest is got ready around the first, unless an earlier visit has
// left the host nothing to check.
static sample run_unsampled(measurement *m) {
    const bool is_first = m->runs == 0;
    const bool was_proven = m->taken->proven.serial != 0;
    if (is_first && was_proven) {
        use_digest(m);
    }
    const sample taken = run_once(m);
    if (is_first && !was_proven) {
        use_digest(m);
    }
    m->taken->first_ns = m->taken->first_ns > 0 ? m->taken->first_ns : taken.wall_ns;
    return taken;
}

static void take_sample(measurement *m) {
    harvest *const taken = m->taken;
    const int64_t start = os_now_ns();
    taken->samples = room_for_one_more(taken->samples, taken->count, sizeof *taken->samples);
    taken->samples[taken->count++] = run_once(m);
    taken->sampled_ns += os_now_ns() - start;
}

// Of one member of the samples, where it is present. Its `samples` is 0 when it never is.
static statistics series(const measurement *m, size_t member_offset) {
    int64_t *const times = allocate(m->taken->count, sizeof *times);
    size_t count = 0;
    for (size_t i = 0; i < m->taken->count; i++) {
        times[count] = *(const int64_t *)((const char *)&m->taken->samples[i] + member_offset);
        count += times[count] != ABSENT;
    }
    const statistics found = count > 0 ? statistics_of(times, count) : (statistics){ABSENT};
    free(times);
    return found;
}

// The clock passed its test, but it must hold on this point's own samples too.
static bool events_hold(const measurement *m) {
    bool covers_the_work = m->t.planned->host_timed || m->taken->count < FEWEST_SLOW_SAMPLES;
    for (size_t i = 0; i < m->taken->count; i++) {
        const sample *const one = &m->taken->samples[i];
        if (one->event_ns == ABSENT) {
            return false;
        }
        covers_the_work |=
            one->wall_ns < m->t.cl.session->long_run_ns || one->event_ns > one->wall_ns / 2;
    }
    return covers_the_work && m->was_covered;
}

static statistics reported_times(const measurement *m, bool *by_events) {
    *by_events = !m->t.planned->host_timed && events_hold(m);
    const statistics events = *by_events ? series(m, offsetof(sample, event_ns)) : (statistics){0};
    // Work that ends within one tick of the event clock has only a host time.
    *by_events = events.median_ns > 0;
    return *by_events ? events : series(m, offsetof(sample, wall_ns));
}

static bool is_too_slow_to_matter(const measurement *m) {
    bool by_events = false;
    return m->rule.slow_ns > 0 && m->rule.time_ns == 0 && m->taken->count == FEWEST_SLOW_SAMPLES &&
           reported_times(m, &by_events).min_ns > m->rule.slow_ns;
}

static bool has_enough(const measurement *m) {
    const sampling *const rule = &m->rule;
    const size_t count = m->taken->count;
    const int64_t elapsed_ns = m->taken->sampled_ns;
    if (rule->samples > 0) {
        return count >= (size_t)rule->samples;
    }
    const int64_t budget_ns = rule->time_ns > 0     ? rule->time_ns
                              : m->t.planned->quick ? QUICK_BUDGET_NS
                                                    : SAMPLING_BUDGET_NS;
    if (count < FEWEST_SAMPLES) {
        return (count >= FEWEST_SLOW_SAMPLES && elapsed_ns >= 3 * budget_ns) ||
               is_too_slow_to_matter(m);
    }
    if (elapsed_ns >= budget_ns ||
        count >= (rule->time_ns > 0 ? MOST_SAMPLES : MOST_DEFAULT_SAMPLES)) {
        return true;
    }
    // Looking sorts the samples, so look only each time their number has doubled.
    if (rule->time_ns > 0 || count < 8 || (count & (count - 1)) != 0) {
        return false;
    }
    bool by_events = false;
    const statistics so_far = reported_times(m, &by_events);
    return statistics_spread(&so_far) <= STEADY_SPREAD;
}

// Whether the samples so far are this round's share of what has_enough asks for by default.
static bool has_share(const harvest *taken, int64_t round) {
    const int64_t count = (int64_t)taken->count * ROUNDS / round;
    const int64_t elapsed_ns = taken->sampled_ns * ROUNDS / round;
    return count >= MOST_DEFAULT_SAMPLES ||
           elapsed_ns >= (count < FEWEST_SAMPLES ? 3 : 1) * SAMPLING_BUDGET_NS;
}

static void warm_up(measurement *m) {
    scope *const s = &m->t.cl;
    session_enter(s->session, PHASE_WARM_UP);
    const sample first = run_unsampled(m);
    // The host's time for the first run may have gone into compiling, which warms nothing.
    const int64_t warm_ns = first.event_ns == ABSENT ? first.wall_ns : first.event_ns;
    const int64_t until = os_now_ns() + WARM_UP_NS - warm_ns;
    for (int64_t left = m->rule.samples > 0 ? m->rule.samples : INT64_MAX;
         left > 0 && scope_ok(s) && os_now_ns() < until; left--) {
        run_once(m);
    }
    session_enter(s->session, PHASE_SAMPLE);
}

static unsigned doubts(const measurement *m, const outcome *o) {
    const bool bad_clock = m->event_clock != CLOCK_UNTESTED && !events_hold(m);
    // Under these, launch and clock costs are a large part of the time.
    const int64_t short_ns = o->by_events
                                 ? MAX(20 * MICROSECOND, 20 * m->t.device->timer_resolution_ns)
                             : m->steps->on_host ? MICROSECOND
                                                 : 100 * MICROSECOND;
    return (bad_clock ? NOTE_BAD_EVENT_CLOCK : 0) | (m->throttled ? NOTE_THROTTLED : 0) |
           (statistics_spread(&o->time) > NOISY_SPREAD ? NOTE_NOISY : 0) |
           ((o->bytes_moved > 0 || m->t.planned->operations > 0) && o->time.median_ns < short_ns
                ? NOTE_TOO_SHORT
                : 0);
}

static outcome conclude(const measurement *m) {
    const scope *const s = &m->t.cl;
    if (!scope_ok(s)) {
        return s->failure;
    }
    bool by_events = false;
    outcome o = {
        .sensors = m->sensors,
        .time = reported_times(m, &by_events),
        .wall_ns = series(m, offsetof(sample, wall_ns)).median_ns,
        .queued_ns = events_hold(m) ? series(m, offsetof(sample, queued_ns)).median_ns : ABSENT,
        .first_ns = m->taken->first_ns > 0 ? m->taken->first_ns : m->taken->samples[0].wall_ns,
        .build_ns = m->taken->build_ns > 0 ? m->taken->build_ns : ABSENT,
        .bytes_moved = m->t.notes & NOTE_ZERO_COPY ? 0 : m->t.bytes_moved,
    };
    o.by_events = by_events;
    o.notes = m->t.notes | doubts(m, &o);
    const observer *const listener = &s->session->observer;
    if (listener->samples) {
        listener->samples(listener->context, m->taken->samples, m->taken->count);
    }
    return o;
}

void measurement_begin(measurement *m, session *on, const plan *planned, const sampling *rule,
                       harvest *taken) {
    *m = (measurement){
        .t = {.cl = {.session = on},
              .planned = planned,
              .p = &planned->p,
              .device = planned->device,
              .notes = planned->notes,
              .bytes_moved = planned->bytes_moved},
        .rule = *rule,
        .steps = &planned->benchmark->variants[planned->p.variant],
        .state = allocate(1, planned->benchmark->state_bytes),
        .taken = taken,
    };
    scope *const s = &m->t.cl;
    session_open(s);
    sensors_prepare(planned->device);
    m->event_clock = planned->events ? clock_judge(s, planned->events) : CLOCK_UNTESTED;
    session_enter(on, PHASE_SETUP);
    check_host_memory(s, planned->host_bytes);
    check_device_memory(s, planned->device_bytes);
    take_step(m, m->steps->setup);
    taken->build_ns = taken->count > 0 ? taken->build_ns : s->build_ns;
}

int64_t measurement_probe(measurement *m) {
    session_enter(m->t.cl.session, PHASE_WARM_UP);
    const sample taken = run_unsampled(m);
    return taken.event_ns > 0 && !m->t.planned->host_timed ? taken.event_ns : taken.wall_ns;
}

outcome measurement_visit(measurement *m, int64_t round) {
    const scope *const s = &m->t.cl;
    warm_up(m);
    do {
        take_sample(m);
    } while (scope_ok(s) && !has_share(m->taken, round));
    take_step(m, m->steps->audit);
    return conclude(m);
}

// A busy host makes a run hollow now and then, and a wrong event clock every time.
static void retry_hollow_runs(measurement *m) {
    enum { ENOUGH_RUNS = 24 };
    const int64_t until_ns = os_now_ns() + SECOND;
    while (!m->was_covered && m->runs < ENOUGH_RUNS && scope_ok(&m->t.cl) &&
           os_now_ns() < until_ns) {
        run_once(m);
    }
}

outcome measurement_finish(measurement *m) {
    if (!m->rule.cold) {
        warm_up(m);
    }
    session_enter(m->t.cl.session, PHASE_SAMPLE);
    do {
        take_sample(m);
    } while (scope_ok(&m->t.cl) && !has_enough(m));
    retry_hollow_runs(m);
    take_step(m, m->steps->audit);
    return conclude(m);
}

void measurement_recheck(measurement *m) {
    session_enter(m->t.cl.session, PHASE_VERIFY);
    trial_check(&m->t);
}

outcome measurement_end(measurement *m, const outcome *so_far) {
    scope *const s = &m->t.cl;
    session_enter(s->session, PHASE_RELEASE);
    scope_close(s);
    if (!scope_ok(s)) {
        buffers_release_idle(s); // what they hold can no longer be trusted
    }
    free(m->t.outputs.items);
    free(m->state);
    outcome ended = scope_ok(s) ? *so_far : s->failure;
    ended.testimony = m->t.testimony;
    return ended;
}
