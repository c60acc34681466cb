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
    times.sound = event_fits_within(times.last_end_ns - times.first_start_ns, wall_ns,
                                    s->session->device->timer_resolution_ns);
    return times;
}

// The work of the clock's test: rounds of one work-item's loop, or bytes to write.
enum { ROUNDS_PER_WORK = 256, BYTES_PER_WORK = 1024 };

typedef struct {
    scope *s;
    kernel spin;
    buffer *target;
    const void *source;
} test_commands;

static timed_work await_work(scope *s, int64_t before_ns) {
    scope_await_events(s);
    timed_work t = {.before_ns = before_ns, .after_ns = os_now_ns()};
    t.events = clock_read(s, t.after_ns - t.before_ns);
    scope_drop_events(s);
    session_step(s->session);
    return t;
}

static timed_work time_spin(void *context, int64_t work) {
    const test_commands *const c = context;
    kernel spin = c->spin;
    kernel_add_value(c->s, &spin, &(cl_uint){(cl_uint)work * ROUNDS_PER_WORK}, sizeof(cl_uint));
    const int64_t before_ns = os_now_ns();
    kernel_launch(c->s, &spin, scope_event(c->s));
    return await_work(c->s, before_ns);
}

static timed_work time_writes(void *context, int64_t work) {
    const test_commands *const c = context;
    const int64_t before_ns = os_now_ns();
    span to = whole(c->target);
    for (int64_t left = work * BYTES_PER_WORK; left > 0 && scope_ok(c->s); left -= to.bytes) {
        to.bytes = MIN(to.bytes, left);
        enqueue_write(c->s, 0, to, c->source, scope_event(c->s));
        // A series that began only once it was all enqueued would look like a slow clock.
        if (c->s->event_count == 1 && left > to.bytes) {
            session_flush(c->s, 0);
        }
    }
    return await_work(c->s, before_ns);
}

static bool keeps_time(scope *s, unsigned kind) {
    test_commands c = {.s = s};
    clock_probe probe = {.context = &c, .tick_ns = s->session->device->timer_resolution_ns};
    if (kind == COMMANDS_TRANSFER) {
        const int64_t bytes = ring_most_bytes(s->session->device) / RING_SLOTS;
        c.target = buffer_acquire(s, MEMORY_DEVICE, bytes, NULL);
        c.source = ring_memory(s, bytes);
        probe.run = time_writes;
        probe.most_single_work = MAX(1, bytes / BYTES_PER_WORK);
        probe.most_work = 4096 * probe.most_single_work;
    } else {
        const work_shape one_item = {.dimensions = 1, .global = {1}, .local = {1}};
        c.spin = kernel_build(s, clock_cl, "", "clsweep_spin", one_item);
        kernel_add_buffer(s, &c.spin, buffer_acquire(s, MEMORY_DEVICE, 4, NULL));
        probe.run = time_spin;
        probe.most_work = probe.most_single_work = 1 << 22;
    }
    const timekeeping found = timekeeping_of(&probe);
    const int64_t long_ns = MAX(100 * MILLISECOND, 10 * found.longest_delay_ns);
    s->session->long_run_ns = MAX(s->session->long_run_ns, long_ns);
    s->session->least_delay_ns = found.shortest_delay_ns;
    return found.keeps_time;
}

clock_verdict clock_judge(scope *s, unsigned kinds) {
    session *const self = s->session;
    for (unsigned kind = COMMANDS_KERNEL; kind <= COMMANDS_TRANSFER; kind *= 2) {
        if (!scope_ok(s) || !(kinds & kind) || (self->clocks_judged & kind)) {
            continue;
        }
        session_enter(self, PHASE_CLOCK);
        scope own = {.session = self};
        const bool sound = self->profiling && keeps_time(&own, kind);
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
