// Neighbouring work-items are `stride` vectors apart, in a window of `last` + 1 vectors.
#define FOUR(access, first) access(first) access(first + 1) access(first + 2) access(first + 3)
#define SIXTEEN(access) FOUR(access, 0) FOUR(access, 4) FOUR(access, 8) FOUR(access, 12)

#if READS
// The gaps keep a compiler from joining loads into wider ones.
#define LOAD(i) sum += from[(i) * GAP];

kernel void clsweep_localmem(global uint *digests, local words *window, const uint last,
                             const uint stride, const uint advance) {
    for (size_t i = get_local_id(0); i <= last + 15 * GAP; i += get_local_size(0)) {
        window[i] = random_words(0, i);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint item = (uint)get_global_id(0);
    words sum = 0;
    for (uint i = 0, at = item * stride; i < UNROLL / 16; i++, at += advance) {
        local const words *const from = window + (at & last);
        SIXTEEN(LOAD)
    }
    BODY(digests)[item] = item + SUM(sum);
}
#else
// Where an even stride comes round to a place that is taken, it moves on by one.
uint place_of(const uint member, const uint last, const uint stride) {
    return (member * stride & last) + member * (stride & -stride) / (last + 1);
}

// A work-item stores to its own place in two windows by turns. The places are volatile, so every
// store is made, although the next one to that place overwrites it.
#define PUT(i) if ((i) % 2) *second = value; else *first = value += advance;

kernel void clsweep_localmem(global uint *digests, local words *window, const uint last,
                             const uint stride, const uint advance) {
    const uint member = (uint)get_local_id(0);
    volatile local words *const first = window + place_of(member, last, stride);
    volatile local words *const second = first + last + 1;
    words value = LANE_NUMBERS + member;
    for (uint i = 0; i < UNROLL / 16; i++) {
        SIXTEEN(PUT)
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint mirror = (uint)get_local_size(0) - 1 - member;
    local const words *const found = window + place_of(mirror, last, stride);
    const words sum = found[0] + found[last + 1] - 2 * mirror;
    BODY(digests)[get_global_id(0)] = (uint)get_global_id(0) + SUM(sum);
}
#endif
