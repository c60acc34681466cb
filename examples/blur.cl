// A 3 x 3 box blur of a square image. Each work-group copies its pixels and their border into
// local memory, in tiles of at most TILE x TILE, so any work-group shape gives the same picture.
// blur.json sweeps it.

#ifndef TILE
#define TILE 32
#endif

kernel void blur(global const float *in, global float *out, const int side) {
    local float tile[TILE + 2][TILE + 2];
    const int width = get_local_size(0), height = get_local_size(1);
    const int x = get_local_id(0), y = get_local_id(1);
    const int group_x = get_group_id(0) * width, group_y = get_group_id(1) * height;

    for (int top = 0; top < height; top += TILE) {
        for (int left = 0; left < width; left += TILE) {
            const int columns = min(TILE, width - left), rows = min(TILE, height - top);
            for (int row = y; row < rows + 2; row += height) {
                for (int column = x; column < columns + 2; column += width) {
                    const int from_x = clamp(group_x + left + column - 1, 0, side - 1);
                    const int from_y = clamp(group_y + top + row - 1, 0, side - 1);
                    tile[row][column] = in[from_y * side + from_x];
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);

            const int column = x - left, row = y - top;
            if (column >= 0 && column < columns && row >= 0 && row < rows) {
                float sum = 0;
                for (int i = 0; i < 9; i++) {
                    sum += tile[row + i / 3][column + i % 3];
                }
                out[(group_y + y) * side + group_x + x] = sum / 9;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
}
