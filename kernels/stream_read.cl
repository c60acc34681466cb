// Each work-item leaves the sum of what it read, so no load can be skipped unseen.
kernel void clsweep_stream(global const words *restrict source, global uint *restrict sums) {
    global const words *const in = BODY(source);
    words sum = 0;
    sum += in[AT(STEP)]; // each STEP
    BODY(sums)[get_global_id(0)] = SUM(sum);
}
