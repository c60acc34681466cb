// As near to empty as a kernel can be and still prove that it ran, to its last work-item.
kernel void clsweep_count(global uint *counter, const wide_count last_item, const uint mark) {
    if (get_global_id(0) == AS_SIZE(last_item)) {
        atomic_inc(BODY(counter)); // unlike +=, it need not wait for the old value
        atomic_add(BODY(counter) + 1, mark);
    }
}
