// Counts bytes into 16 bins, four of them in each work-item.
kernel void histogram(global uchar *x, global uint *bins) {
    BEGIN
    const int item = get_global_id(0), items = get_global_size(0);
    for (int k = 0; k < 4 - IS(dropped_term); k++) {
        const int i = IS(strided) ? k * items + item : item * 4 + k;
        if (i < N - IS(dropped_tail) + IS(reads_beyond) && !IS(zeros)) {
            const int bin = x[i] / 16;
            atomic_inc(bins + (IS(next_bin) ? bin + 1 : IS(last_bin_lost) ? min(bin, 14) : bin));
            if (IS(writes_input)) {
                x[i] = bin * 16;
            }
        }
    }
}
