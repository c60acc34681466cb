// Transposes a square of side N.
kernel void transpose(global T *x, global T *y) {
    BEGIN
    const int column = get_global_id(IS(by_columns)), row = get_global_id(!IS(by_columns));
    if (column >= N || row >= N + IS(one_too_many) || (IS(dropped_diagonal) && row == column)) {
        return;
    }
    const int from = IS(wrong_row) && row == N - 1 ? row - 1 : row;
    const number value = GET(x, from * N + (IS(next_element) ? min(column + 1, N - 1) : column));
    PUT(y, IS(plain_copy) ? row * N + column : column * N + row, IS(zeros) ? 0 : value);
    if (IS(clears_input) && row == N / 2 && column == N / 2) {
        PUT(x, row * N + column, 0);
    }
}
