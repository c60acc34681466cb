// A pixel is WIDTH channels of 32 bits, and a row is 1 << shift pixels. Blocked, a work-item goes
// along a row. Interleaved, ROWS of them stand one above another and go down a column.
int2 pixel_of(const uint step, const uint shift) {
    const uint item = (uint)get_global_id(0), last = (1U << shift) - 1;
#if INTERLEAVED
    const uint stack = item / ROWS;
    return (int2)(stack & last, ((stack >> shift) * UNROLL + step) * ROWS + item % ROWS);
#else
    return (int2)((item * UNROLL + step) & last, (item * UNROLL + step) >> shift);
#endif
}

#define CHANNELS_1 x
#define CHANNELS_2 xy
#define CHANNELS_4 xyzw
#define CHANNELS JOIN(CHANNELS_, WIDTH)

#if READS
constant sampler_t NEAREST = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void clsweep_image(read_only image2d_t picture, const uint shift, global uint *sums) {
    words sum = 0;
    sum += read_imageui(picture, NEAREST, pixel_of(STEP, shift)).CHANNELS; // each STEP
    BODY(sums)[get_global_id(0)] = SUM(sum);
}
#else
void write_pixel(write_only image2d_t picture, const int2 at, const uint shift) {
    uint4 colour = 0;
    colour.CHANNELS = random_words(SEED, ((uint)at.y << shift) + at.x);
    write_imageui(picture, at, colour);
}

kernel void clsweep_image(write_only image2d_t picture, const uint shift) {
    write_pixel(picture, pixel_of(STEP, shift), shift); // each STEP
}
#endif
