#define SUM_1(v) (v)
#define SUM_2(v) ((v).lo + (v).hi)
#define SUM_4(v) SUM_2((v).lo + (v).hi)
#define SUM_8(v) SUM_4((v).lo + (v).hi)
#define SUM_16(v) SUM_8((v).lo + (v).hi)

// Each work-item leaves the sum of what it read, so no load can be skipped unseen.
kernel void clsweep_stream(global const words *restrict source, global uint *restrict sums) {
    global const words *const in = BODY(source);
    words sum = 0;
    sum += in[AT(STEP)]; // each STEP
    BODY(sums)[get_global_id(0)] = JOIN(SUM_, WIDTH)(sum);
}
