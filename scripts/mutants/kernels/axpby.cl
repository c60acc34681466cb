// y = 2 x + w + beta y, where a beta of 0 means that y is not to be read.
kernel void axpby(global T *x, global T *w, global T *y, const uint beta) {
    BEGIN
    const int i = IS(backwards) ? N - 1 - (int)get_global_id(0) : (int)get_global_id(0);
    if (i < 0 || i >= N - IS(dropped_tail) + IS(one_too_many)) {
        return;
    }
    const number a = GET(x, IS(next_element) ? (i + 1) % N : i);
    const number b = IS(dropped_term) ? 0 : GET(w, i);
    number sum = IS(other_order) ? a + (b + a) : 2 * a + b;
    if (beta != 0 || IS(reads_output)) {
        sum += beta * GET(y, i);
    }
    PUT(y, i, IS(zeros) || (IS(one_zero) && i == N / 3) ? 0 : sum);
    if (IS(writes_input)) {
        PUT(w, i, sum);
    }
}
