// The kernels of common/measure/digest.h. Each takes `bytes` bytes from `start` on, and adds to two
// running totals: one of digests, and one of the bytes that it went through.

// One to one, so a changed word always changes the sum. digest.c has the same.
#define MIX(x) (x *= 0x85ebca77U, x ^= x >> 15, x *= 0xc2b2ae3dU, x ^ x >> 13)
#define STRIDE 0x9e3779b1U

// A work-item's blocks of 16 bytes. The first work-item also takes the loose bytes at both ends.
#define FIND_SHARE                                                                                 \
    global uchar *const first = data + ((size_t)start.y << 16 << 16 | start.x);                    \
    const uint item = get_global_id(0);                                                            \
    const uint head = min(bytes, -start.x % 16), blocks = (bytes - head) / 16;                     \
    const uint loose = item == 0 ? bytes - 16 * blocks : 0;                                        \
    const uint from = INTERLEAVED ? item : item * BLOCKS_EACH;                                     \
    const uint step = INTERLEAVED ? get_global_size(0) : 1;                                        \
    const uint count = from < blocks ? min((blocks - from + step - 1) / step, BLOCKS_EACH) : 0;    \
    global uint4 *const block = (global uint4 *)(first + head);                                    \
    global uint *const total = totals + TOTALS_AT + 2 * (get_group_id(0) % SLOTS)
#define LOOSE_AT(i) ((i) < head ? (i) : (i) + 16 * blocks)

kernel void clsweep_digest(global uchar *data, const uint2 start, const uint bytes,
                           const uint salt, global uint *totals) {
    FIND_SHARE;
    uint4 sum = 0;
    for (uint i = 0; i < count; i++) {
        const uint at = from + i * step;
        uint4 x = block[at] + ((uint4)(0, 1, 2, 3) + (4 * at + salt)) * STRIDE;
        sum += MIX(x);
    }
    for (uint i = 0; i < loose; i++) {
        uint x = first[LOOSE_AT(i)] + (salt - 1 - i) * STRIDE;
        sum.x += MIX(x);
    }
    atomic_add(total, sum.x + sum.y + sum.z + sum.w);
    atomic_add(total + 1, 16 * count + loose);
}

kernel void clsweep_poison(global uchar *data, const uint2 start, const uint bytes,
                           const uint poison, global uint *totals) {
    FIND_SHARE;
    for (uint i = 0; i < count; i++) {
        block[from + i * step] = poison * 0x01010101U;
    }
    for (uint i = 0; i < loose; i++) {
        first[LOOSE_AT(i)] = poison;
    }
    atomic_add(total + 1, 16 * count + loose);
}
