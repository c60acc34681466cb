// A wave of work-items keeps UNROLL tiles between them, and a step adds a product of two matrices to
// each. MULTIPLY_ADD is the vendor's built-in, from bench/compute/instructions.c. All elements of a
// and b are equal, so the result does not depend on which work-item holds which.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

PREFACE
kernel void clsweep_compute(global const uint8 *operands, global uint *digests, const uint steps) {
    const uint item = (uint)get_global_id(0);
    const uint8 a = BODY(operands)[item % 32], b = BODY(operands)[32 + item % 32];
    TILE tileSTEP = STEP; // each STEP
    uint left = steps;
    for (; left >= LOOP_STEPS; left -= LOOP_STEPS) {
#pragma unroll
        for (int i = 0; i < LOOP_STEPS; i++) {
            tileSTEP = MULTIPLY_ADD(tileSTEP); // each STEP
        }
    }
#pragma unroll 1
    for (; left > 0; left--) {
        tileSTEP = MULTIPLY_ADD(tileSTEP); // each STEP
    }
    words sum = 0;
    sum += VECTOR(as_uint)(tileSTEP); // each STEP
    BODY(digests)[item] = item + SUM(sum);
}
