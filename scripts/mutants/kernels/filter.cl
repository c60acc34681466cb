// A filter of seven taps, with zeros beyond both ends of the signal.
kernel void filter(global T *x, global T *taps, global T *y) {
    BEGIN
    const int i = get_global_id(0);
    if (i >= (IS(dropped_tail) ? N / 16 * 16 : N)) {
        return;
    }
    number sum = 0;
    for (int step = 0; step < 7 - IS(dropped_term); step++) {
        const int k = IS(backwards) ? 6 - step : step, at = i + k - 3 + IS(off_centre);
        if (at >= IS(drops_first_value) - IS(reads_before) && at < N + IS(reads_beyond)) {
            sum += GET(x, at) * GET(taps, IS(mirrored_taps) ? 6 - k : k);
        }
    }
    PUT(y, i, sum);
}
