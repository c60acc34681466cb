// A five-point stencil on a grid N wide, which leaves the border of its output alone.
kernel void stencil(global T *x, global T *y) {
    BEGIN
    const int column = get_global_id(0), row = get_global_id(1), rows = get_global_size(1);
    if (column < 1 || column >= N - 1 - IS(dropped_column) + IS(one_too_many) ||
        row < 1 + IS(dropped_row) || row >= rows - 1) {
        return;
    }
    const int i = row * N + column, pitch = N - IS(wrong_pitch);
    const number left = GET(x, i - 1), right = IS(dropped_term) ? 0 : GET(x, i + 1);
    const number up = GET(x, IS(wrong_row) ? i + pitch : i - pitch), down = GET(x, i + pitch);
    const number middle = IS(reads_output) ? GET(y, i) : GET(x, i);
    const number sum = IS(other_order) ? (middle + down) + (up + right) + left
                                       : left + right + up + down + middle;
    PUT(IS(in_place) ? x : y, i, IS(reciprocal) ? sum * ((number)1 / 5) : sum / 5);
}
