// Loads are written out, since Mesa's llvmpipe leaves a loop after 65535 turns.
#define EIGHT_TIMES(step) step, step, step, step, step, step, step, step
#define EIGHT_LOADS EIGHT_TIMES(at = next[at])

// This is 0, but a compiler cannot know. Where an address is the same for all work-items, AMD's use
// a scalar load, whose cache is not that of ordinary loads.
#define OWN_OFFSET ((uint)get_local_id(0))

#if CHASES
// The first word of each line holds the position of the next line's, so no load can start before
// the one before it has ended.
kernel void clsweep_latency(global const uint *lines, global uint *end, const uint loads,
                            const uint start) {
    global const uint *const next = BODY(lines);
    uint at = start + OWN_OFFSET;
    for (uint i = 0; i < loads / 32; i++) {
        EIGHT_LOADS, EIGHT_LOADS, EIGHT_LOADS, EIGHT_LOADS;
    }
    for (uint i = 0; i < loads % 32; i++) {
        at = next[at];
    }
    *BODY(end) = at;
}
#endif

#if WALKS
// The set starts at line `origin`. This goes through it block by block, and through each block in
// random order. The next line is worked out, but which word of it to load is what the last load
// gave. Blocks are powers of two, and long, since a prefetcher would guess the rest of a short one.
#define WALK_ON (turn = turn * CYCLE_FACTOR + CYCLE_ADDEND, line = turn & last, line ^= line >> 1, \
                 sum += word = (block + line * WALK_LINE_WORDS)[word])

kernel void clsweep_walk(global const uint *lines, global uint *end, const uint origin,
                         const uint line_count, const uint loads, uint first) {
    uint turn = 0, line, word = OWN_OFFSET, sum = 0;
    // A set that gets several laps is first fetched by loads that need not wait. They add 0.
    for (uint i = 0; i < (line_count < loads ? line_count : 0); i++) {
        word |= BODY(lines)[(origin + i) * WALK_LINE_WORDS] / WALK_WORD_CHOICES;
    }
    for (uint done = 0; done < loads;) {
        global const uint *const block = BODY(lines) + (origin + first) * WALK_LINE_WORDS;
        const uint last = min(WALK_BLOCK_LINES, 0x80000000U >> clz(line_count - first)) - 1;
        for (const uint until = min(done + last + 1, loads); done < until; done += 8) {
            EIGHT_TIMES(WALK_ON);
        }
        first = first + last + 1 < line_count ? first + last + 1 : 0;
    }
    *BODY(end) = sum;
}
#endif

// Leaves the caches as `steps` steps from line `first` would, in a fraction of the time: one group
// reads the lines in the same order, but works their positions out instead of waiting for them.
kernel void clsweep_lap(global const uint *lines, global uint *sums, const uint8 lap) {
    const uint origin = lap.s0, line_count = lap.s1, line_words = lap.s2, last = lap.s3;
    const uint step_factor = lap.s4, step_addend = lap.s5, first = lap.s6, steps = lap.s7;
    global const uint *const set = BODY(lines) + origin * line_words;
    uint line = 0, factor = 1, addend = 0, sum = 0;
    for (uint i = 0; i < get_local_size(0); i++) {
        line = i == get_local_id(0) ? first * factor + addend : line;
        factor *= step_factor;
        addend = addend * step_factor + step_addend;
    }
    for (uint i = (uint)get_local_id(0); i < steps; i += (uint)get_local_size(0)) {
        sum += (line & last) < line_count ? set[(line & last) * line_words] : 0;
        line = line * factor + addend;
    }
    BODY(sums)[get_local_id(0)] = sum;
}
