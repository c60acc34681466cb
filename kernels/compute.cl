// A work-item advances UNROLL independent chains, and a step is two multiply-adds in each. The
// host takes the same steps, in bench/compute/chains.c. Every product of floats is by a power of
// two, and so exact: a device gives the same bits whether or not it fuses the addition.

#ifdef FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef VECTOR(double) lanes;
words add_words(const lanes v) {
    const union { lanes all; words parts[2]; } bits = {v};
    return bits.parts[0] + bits.parts[1];
}
#define WORDS add_words
#else
typedef VECTOR(LANE) lanes;
#define WORDS VECTOR(as_uint)
#endif

// fp16 and int8 pack two halves or four bytes into each lane of a uint vector.
#if defined(FP16) && !PTX
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define MULTIPLY_ADD(x, factor, addend) WORDS(AS_HALVES(x) * as_half2(factor).s0 + AS_HALVES(addend))
#elif defined(FP16) || defined(INT8)
uint multiply_add_1(const uint x, const uint factor, const uint addend) {
    uint sum;
#ifdef AMD_DOT_PRODUCT
    sum = (uint)AMD_DOT_PRODUCT;
#elif !PTX
    sum = (uint)dot_4x8packed_ss_int(x, factor) + addend;
#elif defined(FP16)
    __asm__("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(sum) : "r"(x), "r"(factor), "r"(addend));
#else
    __asm__("dp4a.s32.s32 %0, %1, %2, %3;" : "=r"(sum) : "r"(x), "r"(factor), "r"(addend));
#endif
    return sum;
}
#define WIDEN(wide, narrow)                                                                        \
    uint##wide multiply_add_##wide(const uint##wide x, const uint factor, const uint##wide addend) { \
        return (uint##wide)(multiply_add_##narrow(x.lo, factor, addend.lo),                        \
                            multiply_add_##narrow(x.hi, factor, addend.hi));                       \
    }
WIDEN(2, 1)
WIDEN(4, 2)
WIDEN(8, 4)
WIDEN(16, 8)
#define MULTIPLY_ADD JOIN(multiply_add_, WIDTH)
#endif

// A step can be undone, so no chain settles on a value that forgets the steps before. Integers need
// a second vector for that. Halves must do without: reading it would cost a GPU a tenth of its rate.
#if defined(FP32) || defined(FP64)
#define ADVANCE(x, y) x = x * a + c, x = x * b + c
#elif defined(ACCUMULATED)
#define ADVANCE(x, y) x = y * a + x, y = x * b + y
#elif defined(FP16)
#define ADVANCE(x, y) x = MULTIPLY_ADD(x, a, (lanes)(c)), x = MULTIPLY_ADD(x, b, (lanes)(c))
#elif defined(INT32)
#define ADVANCE(x, y) x = y * y + x, y = x * x + y
#else
#define ADVANCE(x, y) x = MULTIPLY_ADD(y, a, x), y = MULTIPLY_ADD(x, b, y)
#endif

// The starts and constants arrive at run time, so a compiler can neither fold nor share any work.
kernel void clsweep_compute(global const lanes *starts, global uint *digests, const uint steps,
                            const uint last, const LANE a, const LANE b, const LANE c) {
    global const lanes *const xs = BODY(starts), *const ys = xs + last + 1;
    const uint item = (uint)get_global_id(0);
    lanes xSTEP = xs[(item + STEP) & last], ySTEP = ys[(item + STEP) & last]; // each STEP
    uint left = steps;
    for (; left >= LOOP_STEPS; left -= LOOP_STEPS) {
#pragma unroll
        for (int i = 0; i < LOOP_STEPS; i++) {
            ADVANCE(xSTEP, ySTEP); // each STEP
        }
    }
#pragma unroll 1
    for (; left > 0; left--) {
        ADVANCE(xSTEP, ySTEP); // each STEP
    }
    words sum = 0;
    sum += PAIRED ? WORDS(ySTEP) : WORDS(xSTEP); // each STEP
    BODY(digests)[item] = item + SUM(sum);
}
