// With EXACT, the work-items cover the elements with nothing left over.
kernel void clsweep_square(global const floats *restrict source, global floats *restrict target,
                           const ulong elements) {
    global const floats *const in = BODY(source);
    global floats *const out = BODY(target);
    const ulong vectors = elements / WIDTH;
    if (EXACT || AT(STEP) < vectors) out[AT(STEP)] = in[AT(STEP)] * in[AT(STEP)]; // each STEP
#if !EXACT
    if (get_global_id(0) == 0) {
        for (ulong i = vectors * WIDTH; i < elements; i++) {
            const float x = ((global const float *)in)[i];
            ((global float *)out)[i] = x * x;
        }
    }
#endif
}
