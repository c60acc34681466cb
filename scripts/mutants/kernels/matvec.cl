// The product of a matrix of N columns and a vector.
kernel void matvec(global T *x, global T *matrix, global T *y) {
    BEGIN
    const int rows = get_global_size(0), row = get_global_id(0);
    const int from = IS(next_row) ? (row + 1) % rows : IS(first_row) ? 0 : row;
    number even = IS(adds_to_output) ? GET(y, row) : 0, odd = 0;
    for (int step = IS(dropped_term); step < N - IS(dropped_tail) * 3; step++) {
        const int k = IS(backwards) ? N - 1 - step : step;
        const number term = GET(matrix, IS(transposed) ? k * rows + from : from * N + k) * GET(x, k);
        if (IS(two_sums) && k % 2) {
            odd += term;
        } else {
            even += term;
        }
    }
    PUT(y, row, IS(zeros) ? 0 : even + odd);
}
