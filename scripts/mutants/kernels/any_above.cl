// For each work-item, how many of its four values are above a limit that none reaches. It counts in
// local memory, and the right answer is what fresh memory is likely to hold.
kernel void any_above(global T *x, global uint *counts, local uint *own) {
    BEGIN
    const int i = get_global_id(0), item = get_local_id(0);
    volatile local uint fixed[16];
    volatile local uint *const count = (IS(fixed_array) || IS(fixed_array_unset) ? fixed : own) + item;
    if (!IS(unset) && !IS(fixed_array_unset) && !(IS(last_unset) && item == 15)) {
        *count = 0;
    }
    for (int k = 0; k < 4; k++) {
        *count += GET(x, 4 * i + k) > 2;
    }
    if (*count > 0 || !IS(zero_not_stored)) {
        counts[i] = *count;
    }
}
