// Kernels for the tests of --search and --build-jobs. The local size decides how `moody` behaves,
// so that a whole space needs one build.

kernel void sound(global int *out, int crashes_at, int hangs_at, int wrong_from) {
    *out = 7;
}

kernel void moody(global volatile int *out, int crashes_at, int hangs_at, int wrong_from) {
    const int width = get_local_size(0);
    *out = width >= wrong_from ? 8 : 7;
    if (width == crashes_at) {
        out[get_global_id(0) + (1UL << 58)] = 0;
    }
    while (width == hangs_at && *out == 7) {
    }
}
