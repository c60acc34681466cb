// The working set is eight equal parts, and a work-item reads the same place in each, so one step
// of its position serves eight loads. SIDE_BY_SIDE work-items go through neighbouring vectors
// together, and the next ones carry on where they stop. At the end of a part, all start again.
kernel void clsweep_cache(global const words *restrict set, global uint *restrict sums,
                          const uint part) {
    const uint item = (uint)get_global_id(0), place = item % SIDE_BY_SIDE;
    const uint advance = SIDE_BY_SIDE % part;
    uint at = ((item - place) * (UNROLL / 8) + place) % part;
    global const words *const p0 = BODY(set), *const p1 = p0 + part, *const p2 = p1 + part,
                              *const p3 = p2 + part, *const p4 = p3 + part, *const p5 = p4 + part,
                              *const p6 = p5 + part, *const p7 = p6 + part;
    words sum = 0;
    for (uint i = 0; i < UNROLL / 8; i++) {
        sum += p0[at] + p1[at] + p2[at] + p3[at] + p4[at] + p5[at] + p6[at] + p7[at];
        at += advance;
        at = at < part ? at : at - part;
    }
    BODY(sums)[item] = SUM(sum);
}
