// Two ways to add up N integers. Each work-group leaves one partial sum, so the output depends on
// the shape and only its total can be checked. reduce.json lets the two race.

// The sum of this work-item's PER values. Neighbours read neighbouring ones.
uint own_sum(global const uint *values) {
    const size_t first = get_group_id(0) * get_local_size(0) * PER + get_local_id(0);
    uint sum = 0;
    for (int i = 0; i < PER; i++) {
        const size_t at = first + i * get_local_size(0);
        sum += at < N ? values[at] : 0;
    }
    return sum;
}

// Folds the upper half of the sums onto the lower, until one is left.
kernel void tree(global const uint *values, global uint *partial_sums, local uint *sums) {
    const uint item = get_local_id(0);
    sums[item] = own_sum(values);
    for (uint count = get_local_size(0); count > 1; count = (count + 1) / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < count / 2) {
            sums[item] += sums[item + (count + 1) / 2];
        }
    }
    if (item == 0) {
        partial_sums[get_group_id(0)] = sums[0];
    }
}

// Every work-item adds to one sum in local memory.
kernel void atomic(global const uint *values, global uint *partial_sums, local uint *sums) {
    if (get_local_id(0) == 0) {
        sums[0] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(sums, own_sum(values));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        partial_sums[get_group_id(0)] = sums[0];
    }
}
