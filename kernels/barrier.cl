// A group either returns as a whole, or its work-items swap their values, last with first.
// A return by only part of a group would be undefined.
kernel void clsweep_barrier(global const uint *returns, global const uint *values, global uint *out,
                            global uint *group_sizes, local uint *shared) {
    const size_t item = get_global_id(0);
    BODY(group_sizes)[item] = (uint)get_local_size(0);
    if (BODY(returns)[get_group_id(0)]) {
        return;
    }
#if BARRIER
    shared[get_local_id(0)] = BODY(values)[item];
    barrier(CLK_LOCAL_MEM_FENCE);
    BODY(out)[item] = shared[get_local_size(0) - 1 - get_local_id(0)];
#else
    BODY(out)[item] = BODY(values)[item];
#endif
}
