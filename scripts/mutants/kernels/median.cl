// The median of each five values.
kernel void median(global T *x, global T *y) {
    BEGIN
    const int i = get_global_id(0);
    if (i >= N - IS(dropped_tail)) {
        return;
    }
    number v[5];
    for (int k = 0; k < 5; k++) {
        v[k] = GET(x, 5 * i + (IS(backwards) ? 4 - k : k) + IS(shifted_window));
    }
    for (int pass = 0; pass < (IS(dropped_pass) ? 2 : IS(stops_early) ? 3 : 4); pass++) {
        for (int k = IS(dropped_term); k < 4 - pass; k++) {
            const number least = min(v[k], v[k + 1]);
            v[k + 1] = max(v[k], v[k + 1]);
            v[k] = least;
        }
    }
    for (int k = 0; IS(sorts_input) && k < 5; k++) {
        PUT(x, 5 * i + k, v[k]);
    }
    PUT(y, i, IS(zeros) ? 0 : v[2 + IS(next_element)]);
}
