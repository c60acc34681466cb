// As near to empty as a kernel can be and still prove that it ran, to its last work-item.
kernel void clsweep_count(global uint *counter, const ulong last_item) {
    if (get_global_id(0) == last_item) {
        *BODY(counter) += 1;
    }
}
