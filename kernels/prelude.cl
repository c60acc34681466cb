// Vectors of WIDTH lanes. A buffer argument points at its guard band; BODY skips that.
#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#if WIDTH == 1
#define VECTOR(type) type
#else
#define VECTOR(type) JOIN(type, WIDTH)
#endif
typedef VECTOR(uint) words;
typedef VECTOR(float) floats;
#define BODY(buffer) ((buffer) + GUARD_BYTES / sizeof *(buffer))

// A count that may pass 32 bits. The embedded profile need not have 64-bit integers.
typedef uint2 wide_count;
#define AS_SIZE(count) ((size_t)(count).y << 16 << 16 | (count).x)

// The vector that a work-item handles at a step.
#if INTERLEAVED
#define AT(step) (get_global_id(0) + (step) * get_global_size(0))
#else
#define AT(step) (get_global_id(0) * UNROLL + (step))
#endif

// A vector of 0, 1, 2 ..., and the sum of a vector's lanes.
#define LANES_1 0
#define LANES_2 0, 1
#define LANES_4 LANES_2, 2, 3
#define LANES_8 LANES_4, 4, 5, 6, 7
#define LANES_16 LANES_8, 8, 9, 10, 11, 12, 13, 14, 15
#define LANE_NUMBERS (words)(JOIN(LANES_, WIDTH))
#define SUM_1(v) (v)
#define SUM_2(v) ((v).lo + (v).hi)
#define SUM_4(v) SUM_2((v).lo + (v).hi)
#define SUM_8(v) SUM_4((v).lo + (v).hi)
#define SUM_16(v) SUM_8((v).lo + (v).hi)
#define SUM(v) JOIN(SUM_, WIDTH)(v)

// Vector `at` of pattern_random in pattern.h.
words random_words(const uint seed, const size_t at) {
    words word = (LANE_NUMBERS + ((uint)at * WIDTH + seed)) * 0x9e3779b1U;
    word = (word ^ (word >> 15)) * 0x85ebca77U;
    return word ^ (word >> 13);
}
