// Doubling is exact, so a fused and an unfused multiply-add give the same bits.
kernel void clsweep_stream(global const floats *restrict first, global const floats *restrict second,
                           global floats *restrict target) {
    global const floats *const b = BODY(first);
    global const floats *const c = BODY(second);
    global floats *const a = BODY(target);
    a[AT(STEP)] = b[AT(STEP)] + 2.0f * c[AT(STEP)]; // each STEP
}
