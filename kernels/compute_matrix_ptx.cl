// Each warp of 32 work-items keeps UNROLL tiles of 16 x 8 sums. A step adds to each tile the product
// of one matrix a and the tile's own b. bench/compute/matrix.c has the layout.
#define FOUR(tile) "+r"(tile[0]), "+r"(tile[1]), "+r"(tile[2]), "+r"(tile[3])
#define A "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w)
#define MULTIPLY_ADD(tile, b) __asm__ volatile("mma.sync.aligned.m16n8" MMA " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" : FOUR(tile) : A, "r"(b[0]), "r"(b[1]))
// Sums stay exact because each round starts from 0, which the compiler must not know.
#define END_ROUND(t) sum += t[0] + t[1] + t[2] + t[3], t[0] &= zero, t[1] &= zero, t[2] &= zero, t[3] &= zero

kernel void clsweep_compute(global const uint *operands, global uint *digests, uint steps, uint zero) {
    uint item = (uint)get_global_id(0), sum = 0;
    const uint4 a = vload4(item % 32, BODY(operands));
    global const uint *const bs = BODY(operands) + 128;
#ifdef WGMMA
    local uint local_bs[UNROLL * 64] __attribute__((aligned(128)));
    for (uint i = (uint)get_local_id(0); i < UNROLL * 64; i += (uint)get_local_size(0)) local_bs[i] = bs[i];
    __asm__ volatile(HOPPER_ONLY "fence.proxy.async.shared::cta;" ::: "memory"); barrier(CLK_LOCAL_MEM_FENCE);
#endif
    uint tileSTEP[4] = {0}, bSTEP[2] = {bs[STEP * 64 + item % 32], bs[STEP * 64 + 32 + item % 32]}; // each STEP
    for (uint done = 0; done < steps; done += ROUND_STEPS) {
        uint left = min(steps - done, (uint)ROUND_STEPS);
#ifdef WGMMA
        // One instruction steps all tiles of four warps. It is a comment unless the host has turned
        // it on (common/opencl/hopper.h), and then it leaves no steps for the loop below.
        // b's descriptor has, in 16 bytes: its start, the way to its second half, and to the next b.
        __asm__ volatile(HOPPER_ONLY "{ .reg .pred more; again: wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned." WGMMA "; wgmma.commit_group.sync.aligned; sub.u32 %0, %0, 1; setp.ne.u32 more, %0, 0; @more bra.uni again; wgmma.wait_group.sync.aligned 0; mov.u32 %0, 0; }" : "+r"(left)
            , FOUR(tileSTEP) // each STEP
            : A, "l"(((size_t)local_bs & 0x3ffff) / 16 | 8UL << 16 | 16UL << 32) : "memory");
#else
#pragma unroll 1
        for (; left >= LOOP_STEPS; left -= LOOP_STEPS) {
#pragma unroll
            for (int i = 0; i < LOOP_STEPS; i++) {
                MULTIPLY_ADD(tileSTEP, bSTEP); // each STEP
            }
        }
#endif
#pragma unroll 1
        for (; left > 0; left--) {
            MULTIPLY_ADD(tileSTEP, bSTEP); // each STEP
        }
        END_ROUND(tileSTEP); // each STEP
    }
    BODY(digests)[item] = item + sum;
}
