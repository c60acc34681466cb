// One step of motion, which updates two buffers in place.
kernel void leapfrog(global T *force, global T *speed, global T *place) {
    BEGIN
    const int i = get_global_id(0);
    if (i >= N - IS(dropped_tail) || (IS(dropped_first) && i == 0)) {
        return;
    }
    const number dt = 0.25f, old = GET(speed, i);
    const number push = GET(force, IS(next_element) ? (i + 1) % N : i) * dt, now = old + push;
    if (!IS(speed_not_stored)) {
        PUT(speed, i, now);
    }
    const number start = IS(dropped_term) ? 0 : GET(place, i);
    PUT(place, i, IS(expanded) ? start + old * dt + push * dt : start + (IS(old_speed) ? old : now) * dt);
    if (IS(clears_input)) {
        PUT(force, i, 0);
    }
}
