// y = a * x + y, one element per work-item.
//
//   clsweep-kernel saxpy.cl --global 16M --arg float:2 --arg in:float:16M --arg inout:float:16M

kernel void saxpy(const float a, global const float *x, global float *y) {
    const size_t i = get_global_id(0);
    y[i] = a * x[i] + y[i];
}
