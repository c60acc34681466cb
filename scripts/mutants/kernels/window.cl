// Multiplies a signal by a falling Gaussian, so that one output spans ten powers of ten.
kernel void window(global T *x, global T *y) {
    BEGIN
    const int i = get_global_id(0);
    if (i >= N - IS(dropped_tail)) {
        return;
    }
    const number t = (number)(i + IS(off_centre)) * 5 / N;
    const number weight = IS(other_base) ? exp2(-t * t * (number)M_LOG2E) : exp(-t * t);
    const number value = GET(x, IS(next_element) ? (i + 1) % N : i) * weight;
    PUT(y, i, IS(zeros) || (IS(zero_tail) && i >= N / 16 * 16) ? 0 : value);
}
