// Takes as long as it is told to: each round needs the one before.
kernel void clsweep_spin(global uint *out, const uint rounds) {
    uint x = rounds;
    for (uint i = 0; i < rounds; i++) {
        x = (x ^ (x >> 7)) * 0x9e3779b1U + i;
    }
    *out = x;
}
