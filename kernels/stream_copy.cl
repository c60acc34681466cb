kernel void clsweep_stream(global const words *restrict source, global words *restrict target) {
    global const words *const in = BODY(source);
    global words *const out = BODY(target);
    out[AT(STEP)] = in[AT(STEP)]; // each STEP
}
