// Loads are written out, since Mesa's llvmpipe leaves a loop after 65535 turns.
#define TWO_LOADS at = next[next[at]]
#define EIGHT_LOADS TWO_LOADS, TWO_LOADS, TWO_LOADS, TWO_LOADS

// The first word of each line holds the position of the next line's, so no load can start before
// the one before it has ended.
kernel void clsweep_latency(global const uint *lines, global uint *end, const uint loads,
                            const uint start) {
    global const uint *const next = BODY(lines);
    uint at = start;
    for (uint i = 0; i < loads / 32; i++) {
        EIGHT_LOADS, EIGHT_LOADS, EIGHT_LOADS, EIGHT_LOADS;
    }
    for (uint i = 0; i < loads % 32; i++) {
        at = next[at];
    }
    *BODY(end) = at;
}

// Leaves the caches as a whole lap from line 0 would, in a fraction of the time: one group reads
// the lines in the same order, but works their positions out instead of waiting for them.
kernel void clsweep_lap(global const uint *lines, global uint *sums, const uint line_count,
                        const uint line_words, const uint last) {
    uint line = 0, factor = 1, addend = 0, sum = 0;
    for (uint i = 0; i < get_local_size(0); i++) {
        line = i == get_local_id(0) ? addend : line;
        factor *= CYCLE_FACTOR;
        addend = addend * CYCLE_FACTOR + CYCLE_ADDEND;
    }
    for (uint i = (uint)get_local_id(0); i <= last; i += (uint)get_local_size(0)) {
        sum += (line & last) < line_count ? BODY(lines)[(line & last) * line_words] : 0;
        line = line * factor + addend;
    }
    BODY(sums)[get_local_id(0)] = sum;
}
