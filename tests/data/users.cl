// Kernels for the tests of clsweep-kernel. They share a file, and most of them take their
// variations as arguments, so that the driver has little to compile.

#define ID get_global_id(0)

kernel void invert(global const int *in, global int *out) {
    out[ID] = ~in[ID];
}

// Reads `from` elements further on, and writes `to` elements further on.
kernel void shifted(global const float *in, global float *out, int from, int to, float factor) {
    out[ID + to] = factor * in[(long)ID + from];
}

kernel void doubled(global uchar *x) {
    x[ID] *= 2;
}

kernel void accumulate(global const int *in, global int *total) {
    atomic_add(total + get_group_id(0) % 2, in[ID]);
}

// Stores through a wider pointer, as compilers may, so the fourth lane differs between shapes.
kernel void triples(global int3 *out) {
    for (size_t i = ID; i < 8; i += get_global_size(0)) {
        ((global int4 *)out)[i] = (int4)(i, 1, 2, get_global_size(0));
    }
}

typedef struct {
    char tag;
    float4 color;
    short steps[3];
    ulong big;
} record;

kernel void unpack(global long *out, record r, int2 pair) {
    const long fields[] = {r.tag, r.color.w, r.steps[2], r.big, pair.y};
    out[ID] = fields[ID];
}

kernel void between_slices(read_only image3d_t in, sampler_t how, global float *out) {
    out[ID] = read_imagef(in, how, (float4)(0.25f, 0.25f, 0.5f, 0)).x;
}
