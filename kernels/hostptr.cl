// Bytes, because the host's pointer may have any alignment.
kernel void clsweep_invert(global uchar *data) {
    data[get_global_id(0)] ^= 0xff;
}
