// As near to empty as a kernel can be and still prove that it ran, to its last work-item.
kernel void clsweep_count(global uint *counter, const ulong last_item) {
    if (get_global_id(0) == last_item) {
        atomic_inc(BODY(counter)); // unlike +=, it need not wait for the old value
    }
}
