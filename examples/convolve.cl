// Convolves an image with a square filter of 2 * RADIUS + 1 weights a side. The sampler decides
// what lies beyond the edge. `plain` gives the right answer, and `strips` is the one that
// convolve.json tunes.

#define SIDE (2 * RADIUS + 1)

kernel void plain(read_only image2d_t in, sampler_t edge, constant float *weights,
                  write_only image2d_t out) {
    const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    if (any(pixel >= get_image_dim(out))) {
        return;
    }
    float4 sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        sum += weights[i] * read_imagef(in, edge, pixel + (int2)(i % SIDE, i / SIDE) - RADIUS);
    }
    write_imagef(out, pixel, sum);
}

// A work-item computes ROWS pixels below each other, and reads each pixel that they share once.
kernel void strips(read_only image2d_t in, sampler_t edge, constant float *weights,
                   write_only image2d_t out) {
    const int2 top = (int2)(get_global_id(0), get_global_id(1) * ROWS);
    float4 sums[ROWS] = {0};
    for (int x = 0; x < SIDE; x++) {
#pragma unroll
        for (int y = 0; y < SIDE + ROWS - 1; y++) {
            const float4 value = read_imagef(in, edge, top + (int2)(x, y) - RADIUS);
#pragma unroll
            for (int row = 0; row < ROWS; row++) {
                if (y >= row && y - row < SIDE) {
                    sums[row] += weights[(y - row) * SIDE + x] * value;
                }
            }
        }
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const int2 pixel = top + (int2)(0, row);
        if (all(pixel < get_image_dim(out))) {
            write_imagef(out, pixel, sums[row]);
        }
    }
}
