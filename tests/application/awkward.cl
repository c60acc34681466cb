#include "gain.h"

kernel void add(global const int *a, global const int *b, global int *sum) {
    const size_t i = get_global_id(0);
    sum[i] = a[i] + GAIN * b[i];
}

typedef struct {
    char tag;
    float factor;
} setting;

// It passes floats as bytes, as OpenCV does.
kernel void mirror(global const uchar *from, global uchar *to, global int *unused, local float *tile,
                   setting how, float2 line) {
    const size_t i = get_local_id(0);
    tile[i] = ((global const float *)from)[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    ((global float *)to)[get_global_id(0)] =
        (unused ? 0 : line.x) * sin(how.factor * tile[get_local_size(0) - 1 - i]) + line.y;
}

kernel void shift(read_only image2d_t from, sampler_t sampler, write_only image2d_t to) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, at, read_imagef(from, sampler, at + (int2)(1, 0)).yzwx);
}
