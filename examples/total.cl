// Adds up N integers in two launches, which share the macro GROUP. Each work-group of `sum_groups`
// leaves one part of the sum, and the one work-group of `sum_parts` adds those. total.json tunes the
// two as a whole, and `plain` gives the right answer.

kernel void plain(global const uint *x, global uint *total, const uint N) {
    uint sum = 0;
    for (uint i = 0; i < N; i++) {
        sum += x[i];
    }
    *total = sum;
}

// Leaves the sum of the work-items' values in sums[0]. GROUP is a power of two.
void fold(local uint *sums, const uint value) {
    const uint item = get_local_id(0);
    sums[item] = value;
    for (uint half_size = GROUP / 2; half_size > 0; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < half_size) {
            sums[item] += sums[item + half_size];
        }
    }
}

kernel void sum_groups(global const uint *x, global uint *parts, const uint N) {
    local uint sums[GROUP];
    const uint first = get_group_id(0) * GROUP * PER + get_local_id(0);
    uint sum = 0;
    for (uint i = 0; i < PER; i++) {
        sum += first + i * GROUP < N ? x[first + i * GROUP] : 0;
    }
    fold(sums, sum);
    if (get_local_id(0) == 0) {
        parts[get_group_id(0)] = sums[0];
    }
}

kernel void sum_parts(global const uint *parts, global uint *total, const uint count) {
    local uint sums[GROUP];
    uint sum = 0;
    for (uint i = get_local_id(0); i < count; i += GROUP) {
        sum += parts[i];
    }
    fold(sums, sum);
    if (get_local_id(0) == 0) {
        *total = sums[0];
    }
}
