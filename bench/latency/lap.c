#include "latency/lap.h"

// One group does all the work, so a slow GPU must get it in commands that its watchdog allows.
enum { LAP_ITEMS = 256, MOST_STEPS = 1 << 19 };

kernel lap_prepare(trial *t, const buffer *lines) {
    kernel lap = kernel_beside(&t->cl, &t->kernel, "clsweep_lap", (work_shape){.dimensions = 1});
    // A processor runs a group's work-items one after another, which would change the order.
    const size_t most = MIN(lap.group_limit, (size_t)axis_most_local(t->device));
    lap.shape.global[0] = lap.shape.local[0] =
        device_is_processor(t->device) ? 1 : MIN(LAP_ITEMS, most);
    kernel_add_buffer(&t->cl, &lap, lines);
    kernel_add_buffer(&t->cl, &lap, trial_buffer(t, MEMORY_DEVICE, sizeof(uint32_t[LAP_ITEMS])));
    return lap;
}

void lap_run(trial *t, const kernel *lap, line_order order) {
    const uint32_t last = (uint32_t)power_of_two_from(order.line_count) - 1;
    const uint32_t steps = MIN(last, MOST_STEPS - 1) + 1;
    // A step of `steps` at once, by squaring.
    uint32_t leap_factor = order.factor;
    uint32_t leap_addend = order.addend;
    for (uint32_t length = 1; length < steps; length *= 2) {
        leap_addend += leap_addend * leap_factor;
        leap_factor *= leap_factor;
    }
    uint32_t first = 0;
    for (uint32_t left = last / steps + 1; left > 0; left--) {
        const uint32_t values[] = {order.origin,
                                   order.line_count,
                                   order.line_words,
                                   last,
                                   order.factor,
                                   order.addend,
                                   first,
                                   steps};
        kernel piece = *lap;
        kernel_add_value(&t->cl, &piece, values, sizeof values);
        cl_event ended = NULL;
        kernel_launch(&t->cl, &piece, &ended);
        scope_await(&t->cl, &ended);
        first = first * leap_factor + leap_addend;
    }
}
