// Leaves a value in local memory, where the next kernel finds it if it reads what it never set.
kernel void clsweep_soil(volatile local uint *words, const uint count, const uint value) {
    for (uint i = get_local_id(0); i < count; i += get_local_size(0)) {
        words[i] = value;
    }
}
