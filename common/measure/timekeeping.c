// A clock that runs fast soon claims more time than the host saw. One that runs slowly looks like a
// busy host, which also makes the host's time the longer one. So agreement acquits at once, and a
// shortfall convicts only in the ways in which no delay can produce it.
#include "measure/timekeeping.h"

#define LONG_NS (50 * MILLISECOND) // work that took this long is not doubled
#define AGREEMENT 0.97
// The host's gaps between the commands of a series are part of no command.
#define LEAST_BUSY_SHARE 0.75
enum { HEARINGS = 12, SHORTEST_HEARING = 5, OUTLIERS = 2 };

typedef struct {
    const clock_probe *probe;
    timed_work first;
    bool impossible; // stamps that no delay explains
    bool has_moved;  // since the first command
    int64_t shortest_delay_ns, longest_delay_ns;
    double best_share; // of the host's time that the events ever claimed
    int agreements;
    int64_t agreed_work;
} inquiry;

bool event_fits_within(int64_t event_ns, int64_t wall_ns, int64_t tick_ns) {
    return event_ns <= wall_ns + wall_ns / 50 + 2 * MIN(tick_ns, MILLISECOND) + 2 * MICROSECOND;
}

static int64_t wall_ns(const timed_work *t) {
    return MAX(1, t->after_ns - t->before_ns);
}

static double claimed_ns(const timed_work *t) {
    return MIN((double)(t->events.last_end_ns - t->events.first_start_ns),
               (double)t->events.busy_ns / LEAST_BUSY_SHARE);
}

// Two lengths must agree, because a delay can make up for a fast clock at one.
static bool is_decided(const inquiry *q) {
    return q->impossible || q->agreements >= 2;
}

// Commands that together claim more time than there was may only have overlapped. One command
// cannot, so a fast clock shows as soon as the host does not delay one.
static bool single_commands_fit(const clock_probe *p) {
    bool fit = true;
    for (int i = 0; i < 32 && fit; i++) {
        fit = p->run(p->context, p->most_single_work).events.sound;
    }
    return fit;
}

static timed_work observe(inquiry *q, int64_t work) {
    const clock_probe *const p = q->probe;
    const timed_work t = p->run(p->context, work);
    const bool stands_still = t.before_ns - q->first.after_ns > 20 * MILLISECOND &&
                              t.events.last_end_ns <= q->first.events.last_end_ns;
    q->has_moved |= t.events.last_end_ns > q->first.events.last_end_ns;
    q->impossible |=
        !t.events.sound || stands_still ||
        (!event_fits_within(t.events.busy_ns, wall_ns(&t), p->tick_ns) && !single_commands_fit(p));
    if (work == 1) {
        q->shortest_delay_ns = MIN(q->shortest_delay_ns, wall_ns(&t));
        q->longest_delay_ns = MAX(q->longest_delay_ns, wall_ns(&t));
    }
    if (!q->impossible && wall_ns(&t) >= MAX(MILLISECOND, 50 * MIN(p->tick_ns, MILLISECOND))) {
        const double share = claimed_ns(&t) / (double)wall_ns(&t);
        q->best_share = MAX(q->best_share, share);
        if (share >= AGREEMENT && wall_ns(&t) >= 30 * q->shortest_delay_ns &&
            work >= 2 * q->agreed_work) {
            q->agreements++;
            q->agreed_work = work;
        }
    }
    return t;
}

// Returns the most work that is known to be safe. The host's time is never too short, so it alone
// decides. It gets several tries, so that a few delays do not end the growth.
static int64_t grow(inquiry *q) {
    int64_t work = 1;
    for (int tries = 0; tries < 8 && !is_decided(q);) {
        const timed_work t = observe(q, work);
        const int64_t factor = wall_ns(&t) < MILLISECOND / 4 ? 4 : 2;
        const bool grows = wall_ns(&t) < LONG_NS && work * factor <= q->probe->most_work;
        work *= grows ? factor : 1;
        tries = grows ? 0 : tries + 1;
        if (!grows && claimed_ns(&t) >= (double)LONG_NS) {
            break;
        }
    }
    return work;
}

// What the events left out, of work of several lengths.
typedef struct {
    double claimed_ns[HEARINGS], missing_ns[HEARINGS];
    size_t count;
} shortfalls;

// A slow clock leaves out the same share of every length, and a delay does not.
static bool are_proportional(const shortfalls *s, int64_t tick_ns) {
    double least = 1e30;
    for (size_t i = 0; i < s->count; i++) {
        least = MIN(least, s->missing_ns[i] / s->claimed_ns[i]);
    }
    size_t outliers = 0;
    for (size_t i = 0; i < s->count; i++) {
        outliers += s->missing_ns[i] / s->claimed_ns[i] > 1.25 * least;
    }
    const bool lengths_differ = s->count < 2 || (s->claimed_ns[0] > 2 * s->claimed_ns[1] &&
                                                 s->claimed_ns[1] > 10 * (double)tick_ns);
    return least > 1 - AGREEMENT && outliers <= OUTLIERS && lengths_differ;
}

// Each is most of the time, and well beyond any delay of the trivial commands between them.
static bool are_gross(const shortfalls *s, int64_t longest_delay_ns) {
    bool gross = true;
    for (size_t i = 0; i < s->count; i++) {
        gross &= s->missing_ns[i] > MAX(2 * s->claimed_ns[i], 2.0 * (double)longest_delay_ns);
    }
    return gross;
}

static bool durations_fall_short(inquiry *q, int64_t work) {
    shortfalls s = {0};
    for (bool suspect = true; s.count < HEARINGS;) {
        if (!suspect || is_decided(q)) {
            return false;
        }
        // The longest and the shortest that are left, in turn.
        const int64_t rank = (int64_t)(s.count % 2 ? s.count / 2 : HEARINGS - 1 - s.count / 2);
        const timed_work t = observe(
            q, MAX(1, work * (SHORTEST_HEARING + rank) / (SHORTEST_HEARING + HEARINGS - 1)));
        observe(q, 1);
        s.claimed_ns[s.count] = MAX(1, claimed_ns(&t));
        s.missing_ns[s.count++] = (double)(wall_ns(&t) - q->shortest_delay_ns) - claimed_ns(&t);
        suspect = are_proportional(&s, q->probe->tick_ns) || are_gross(&s, q->longest_delay_ns);
        if (suspect && s.count == HEARINGS) {
            return true;
        }
    }
    return false;
}

// Cristian's bound, which holds under any delay: between the ends of two commands, at least the
// host's time between those commands has passed. A clock that merely rests while the device is idle
// fails it too, but has kept up better during some command.
static bool stamps_fall_behind(inquiry *q) {
    const timed_work last = observe(q, 1);
    const int64_t passed_ns = last.before_ns - q->first.after_ns;
    const int64_t advance_ns = last.events.last_end_ns - q->first.events.last_end_ns;
    const double most_rate = (double)advance_ns / (double)MAX(1, passed_ns);
    return passed_ns >= LONG_NS && most_rate < AGREEMENT && q->best_share * AGREEMENT <= most_rate;
}

timekeeping timekeeping_of(const clock_probe *probe) {
    inquiry q = {.probe = probe, .shortest_delay_ns = INT64_MAX};
    q.first = probe->run(probe->context, 1); // the driver may compile meanwhile
    q.impossible = !q.first.events.sound;
    const int64_t work = grow(&q);
    const bool is_slow = !is_decided(&q) && (durations_fall_short(&q, work) ||
                                             (!is_decided(&q) && stamps_fall_behind(&q)));
    return (timekeeping){.keeps_time = !q.impossible && q.has_moved && !is_slow,
                         .shortest_delay_ns = q.shortest_delay_ns,
                         .longest_delay_ns = q.longest_delay_ns};
}
