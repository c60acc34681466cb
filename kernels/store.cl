#define LANES_1 0
#define LANES_2 0, 1
#define LANES_4 LANES_2, 2, 3
#define LANES_8 LANES_4, 4, 5, 6, 7
#define LANES_16 LANES_8, 8, 9, 10, 11, 12, 13, 14, 15

#if RANDOM
// The host checks against the same function: random_word in pattern.h.
words random_words(const uint seed, const size_t at) {
    words word = ((words)(JOIN(LANES_, WIDTH)) + ((uint)at * WIDTH + seed)) * 0x9e3779b1U;
    word = (word ^ (word >> 15)) * 0x85ebca77U;
    return word ^ (word >> 13);
}
#define DATA(at) random_words(value, at)
#else
#define DATA(at) (words)(value)
#endif

// Intel's compiler crashes on a kernel that is called memset.
kernel void clsweep_store(global words *buffer, const uint value) {
    global words *const out = BODY(buffer);
    out[AT(STEP)] = DATA(AT(STEP)); // each STEP
}
