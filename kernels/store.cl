#if RANDOM
#define DATA(at) random_words(value, at)
#else
#define DATA(at) (words)(value)
#endif

// Intel's compiler crashes on a kernel that is called memset.
kernel void clsweep_store(global words *buffer, const uint value) {
    global words *const out = BODY(buffer);
    out[AT(STEP)] = DATA(AT(STEP)); // each STEP
}
