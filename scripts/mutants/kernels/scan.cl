// The running sum of each 16 values, in local memory.
kernel void scan(global T *x, global T *y, local number *sums) {
    const int i = get_global_id(0), item = get_local_id(0);
    if (i < N || !IS(padding_unset)) {
        sums[item] = i < N ? GET(x, i) : 0;
    }
    for (int step = 0; step < 4 - IS(dropped_term); step++) {
        const int distance = IS(other_order) ? 8 >> step : 1 << step;
        if (!IS(dropped_first_barrier)) {
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        const number earlier = item >= distance - IS(reads_before) ? sums[item - distance] : 0;
        if (!IS(dropped_second_barrier)) {
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        sums[item] += earlier;
    }
    PUT(y, i, sums[item]);
}
