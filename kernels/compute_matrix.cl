// Each warp of 32 work-items keeps UNROLL tiles of 16 x 8 floats, and a step adds to each tile the
// product of a 16 x 16 and a 16 x 8 matrix of halves. bench/compute/matrix.c has the layout.
float4 multiply_add(const uint4 a, const uint2 b, const float4 tile) {
    float x = tile.x, y = tile.y, z = tile.z, w = tile.w;
    __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" : "+f"(x), "+f"(y), "+f"(z), "+f"(w) : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
    return (float4)(x, y, z, w);
}

kernel void clsweep_compute(global const uint8 *shares, global uint *digests, const uint steps) {
    const uint item = (uint)get_global_id(0);
    const uint8 share = BODY(shares)[item % 32];
    float4 tileSTEP = STEP + 1; // each STEP
    uint left = steps;
    for (; left >= LOOP_STEPS; left -= LOOP_STEPS) {
#pragma unroll
        for (int i = 0; i < LOOP_STEPS; i++) {
            tileSTEP = multiply_add(share.lo, share.s45, tileSTEP); // each STEP
        }
    }
#pragma unroll 1
    for (; left > 0; left--) {
        tileSTEP = multiply_add(share.lo, share.s45, tileSTEP); // each STEP
    }
    uint4 sum = 0;
    sum += as_uint4(tileSTEP); // each STEP
    BODY(digests)[item] = item + SUM_4(sum);
}
