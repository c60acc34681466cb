// Goes in front of each kernel in kernels/, after the definition of T, the type in its buffers.
//
// IS(name) is true in the variant of that name, whose number is M. Unless a -D gives M, it comes from
// the third side of the global size, so that all variants of a kernel share one compilation.
#define IS(name) (M == variant_##name)
#ifndef M
#define M ((int)get_global_size(2) - 1)
#endif
#define BEGIN                                                                                      \
    if (get_global_id(2) > 0) {                                                                    \
        return;                                                                                    \
    }

#ifdef T_half
typedef float number;
#define GET(buffer, i) vload_half(0, (buffer) + (i))
#define PUT(buffer, i, value) vstore_half((float)(value), 0, (buffer) + (i))
#else
typedef T number;
#define GET(buffer, i) (buffer)[i]
#define PUT(buffer, i, value) (buffer)[i] = (value)
#endif
