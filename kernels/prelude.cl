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
