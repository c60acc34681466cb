// The same product with rows so long that they all have nearly one sum.
kernel void long_rows(global T *x, global T *matrix, global T *y) {
    BEGIN
    const int rows = get_global_size(0), row = get_global_id(0);
    global T *const from = matrix + N * (IS(next_row) ? (row + 1) % rows : IS(first_row) ? 0 : row);
    const int step = IS(backwards) ? -1 : 1;
    number sum = 0;
    for (int k = step < 0 ? N - 1 : 0; k >= 0 && k < N; k += step) {
        sum += GET(from, k) * GET(x, k);
    }
    PUT(y, IS(rows_upside_down) ? rows - 1 - row : row, sum);
}
