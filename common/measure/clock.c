#include "measure/clock.h"

#include "opencl/kernel.h"
#include "opencl/ring.h"
#include "os/os.h"
#include "sweep/plan.h"

extern const char clock_cl[];

static bool read_stamp(cl_event event, cl_profiling_info name, int64_t *stamp) {
    cl_ulong value = 0;
    const cl_int code = CALL(clGetEventProfilingInfo, event, name, sizeof value, &value, NULL);
    *stamp = (int64_t)(value & INT64_MAX);
    return code == CL_SUCCESS;
}

static bool fits_within(const scope *s, int64_t event_ns, int64_t wall_ns) {
    const int64_t tick_ns = MIN(s->session->device->timer_resolution_ns, MILLISECOND);
    return event_ns <= wall_ns + wall_ns / 50 + 2 * tick_ns + 2 * MICROSECOND;
}

event_times clock_read(scope *s, int64_t wall_ns) {
    event_times times = {.first_start_ns = INT64_MAX, .queued_ns = ABSENT};
    if (!scope_ok(s) || s->event_count == 0 || !s->session->profiling) {
        return times;
    }
    for (size_t i = 0; i < s->event_count; i++) {
        int64_t queued = 0;
        int64_t start = 0;
        int64_t end = 0;
        // The host often sets the queued stamp and the device the others, so allow for some skew.
        if (!read_stamp(s->events[i], CL_PROFILING_COMMAND_QUEUED, &queued) ||
            !read_stamp(s->events[i], CL_PROFILING_COMMAND_START, &start) ||
            !read_stamp(s->events[i], CL_PROFILING_COMMAND_END, &end) || end == 0 || end < start ||
            queued - start > MILLISECOND) {
            return times;
        }
        if (i == 0 && start >= queued && start - queued <= wall_ns) {
            times.queued_ns = start - queued;
        }
        times.first_start_ns = MIN(times.first_start_ns, start);
        times.last_end_ns = MAX(times.last_end_ns, end);
        times.busy_ns = saturating_sum(times.busy_ns, end - start);
    }
    times.sound = fits_within(s, times.last_end_ns - times.first_start_ns, wall_ns);
    return times;
}

// A command whose length grows with `work`.
typedef struct {
    unsigned kind;
    kernel spin;
    buffer *target;
    const void *source;
    int64_t most_work;
} probe;

static probe probe_for(scope *s, unsigned kind) {
    if (kind == COMMANDS_TRANSFER) {
        const int64_t bytes = ring_most_bytes(s->session->device) / RING_SLOTS;
        buffer *const target = buffer_acquire(s, MEMORY_DEVICE, bytes, NULL);
        return (probe){kind, {0}, target, ring_memory(s, bytes), 4096};
    }
    const work_shape one_item = {1, {1}, {1}};
    probe p = {kind, kernel_build(s, clock_cl, "", "clsweep_spin", one_item),
               buffer_acquire(s, MEMORY_DEVICE, 4, NULL), NULL, 1 << 22};
    kernel_add_buffer(s, &p.spin, p.target);
    return p;
}

static event_times time_probe(scope *s, const probe *p, int64_t work, int64_t *wall_ns) {
    kernel spin = p->spin;
    if (p->kind == COMMANDS_KERNEL) {
        kernel_add_value(s, &spin, &(cl_uint){(cl_uint)work * 256}, sizeof(cl_uint));
    }
    const int64_t start = os_now_ns();
    if (p->kind == COMMANDS_KERNEL) {
        kernel_launch(s, &spin, scope_event(s));
    }
    for (int64_t i = 0; p->kind == COMMANDS_TRANSFER && i < work && scope_ok(s); i++) {
        enqueue_write(s, 0, whole(p->target), p->source, scope_event(s));
    }
    scope_await_events(s);
    *wall_ns = os_now_ns() - start;
    const event_times times = clock_read(s, *wall_ns);
    scope_drop_events(s);
    session_step(s->session);
    return times;
}

// Commands that together claim more time than there was may only have overlapped. One command
// cannot, so a fast clock shows as soon as the host does not delay one.
static bool single_commands_are_sound(scope *s, const probe *p) {
    bool sound = true;
    for (int i = 0; i < 32 && sound; i++) {
        int64_t wall_ns = 0;
        sound = time_probe(s, p, 1, &wall_ns).sound;
    }
    return sound;
}

// On a shorter command, the host's own costs could make up for a clock that runs too fast.
static int64_t telling_beside(int64_t overhead_ns) {
    return MIN(MAX(MILLISECOND, 5 * overhead_ns), SECOND);
}

// How long a command must be for the host's own costs to be a small part of it.
static int64_t long_beside(int64_t overhead_ns) {
    return MIN(MAX(100 * MILLISECOND, 10 * overhead_ns), 2 * SECOND);
}

// A busy host only ever makes the wall time longer. So two commands on which the clocks agree
// acquit the event clock, and only five long ones in a row on which they do not convict it. The
// two differ in length, because a delay can make up for a fast clock at one length only.
static bool judge(scope *s, const probe *p) {
    int64_t wall_ns = 0;
    int64_t overhead_ns = INT64_MAX;
    event_times times = {0};
    for (int i = 0; i < 3; i++) {
        times = time_probe(s, p, 1, &wall_ns);
        overhead_ns = MIN(overhead_ns, wall_ns);
    }
    const int64_t first_end_ns = times.last_end_ns;
    int64_t long_ns = long_beside(overhead_ns);
    int agreements = 0;
    int disagreements = 0;
    for (int64_t work = 2;
         work <= p->most_work && times.sound && agreements < 2 && disagreements < 5;) {
        times = time_probe(s, p, work, &wall_ns);
        if (wall_ns > 20 * MILLISECOND && times.last_end_ns <= first_end_ns) {
            return false; // it stands still
        }
        if (!fits_within(s, times.busy_ns, wall_ns) && !single_commands_are_sound(s, p)) {
            return false;
        }
        const bool agrees = (double)times.busy_ns >= 0.75 * (double)wall_ns;
        if (wall_ns >= (agrees ? telling_beside(overhead_ns) : long_ns)) {
            time_probe(s, p, 1, &overhead_ns); // the host may have become busy since
            long_ns = MAX(long_ns, long_beside(overhead_ns));
        }
        agreements += agrees && wall_ns >= telling_beside(overhead_ns);
        disagreements = !agrees && wall_ns >= long_ns ? disagreements + 1 : 0;
        work *= wall_ns < 2 * long_ns ? 2 : 1;
    }
    s->session->long_run_ns = MAX(s->session->long_run_ns, long_ns);
    return times.sound && disagreements < 5 && times.last_end_ns > first_end_ns;
}

clock_verdict clock_judge(scope *s, unsigned kinds) {
    session *const self = s->session;
    for (unsigned kind = COMMANDS_KERNEL; kind <= COMMANDS_TRANSFER; kind *= 2) {
        if (!scope_ok(s) || !(kinds & kind) || (self->clocks_judged & kind)) {
            continue;
        }
        session_enter(self, PHASE_CLOCK);
        scope own = {.session = self};
        bool sound = self->profiling;
        if (sound) {
            const probe p = probe_for(&own, kind);
            sound = judge(&own, &p);
        }
        scope_close(&own);
        if (own.out_of_memory) {
            buffers_release_idle(s);
            self->observer.say(self->observer.context,
                               self->lacked_room_for_clock
                                   ? ""
                                   : "The device has too little free memory to check its event "
                                     "clock. The host's clock is used meanwhile.\n");
            self->lacked_room_for_clock = true;
            return CLOCK_UNTESTED;
        }
        s->failure = own.failure;
        if (scope_ok(s)) {
            self->clocks_judged |= kind;
            self->clocks_unsound |= sound ? 0 : kind;
        }
    }
    return self->clocks_unsound & kinds ? CLOCK_UNSOUND : CLOCK_SOUND;
}
