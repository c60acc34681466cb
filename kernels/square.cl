// With EXACT, the work-items cover the elements with nothing left over.
kernel void clsweep_square(global const floats *restrict source, global floats *restrict target,
                           const wide_count count) {
    const size_t elements = AS_SIZE(count);
    global const floats *const in = BODY(source);
    global floats *const out = BODY(target);
    const size_t vectors = elements / WIDTH;
    if (EXACT || AT(STEP) < vectors) out[AT(STEP)] = in[AT(STEP)] * in[AT(STEP)]; // each STEP
#if !EXACT
    if (get_global_id(0) == 0) {
        for (size_t i = vectors * WIDTH; i < elements; i++) {
            const float x = ((global const float *)in)[i];
            ((global float *)out)[i] = x * x;
        }
    }
#endif
}
