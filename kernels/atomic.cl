// A work-item adds UNROLL times to each of WIDTH neighbouring counters.
#define ADD_TO(counters)                                                                           \
    for (uint i = 0; i < UNROLL; i++) {                                                            \
        for (uint lane = 0; lane < WIDTH; lane++) {                                                \
            atomic_add((counters) + lane, addend);                                                 \
        }                                                                                          \
    }

#if IN_LOCAL_MEMORY
kernel void clsweep_atomic(global uint *totals, const uint addend, local uint *counters) {
    volatile local uint *const own = counters + get_local_id(0) * WIDTH;
    for (uint lane = 0; lane < WIDTH; lane++) {
        own[lane] = 0;
    }
    ADD_TO(own)
    for (uint lane = 0; lane < WIDTH; lane++) {
        BODY(totals)[get_global_id(0) * WIDTH + lane] = own[lane];
    }
}
#else
kernel void clsweep_atomic(global uint *totals, const uint addend) {
    ADD_TO(BODY(totals) + (CONTENDED ? 0 : get_global_id(0) * WIDTH))
}
#endif
