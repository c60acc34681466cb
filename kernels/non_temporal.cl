// OpenCL C has no non-temporal store, but Clang does. Where it does, an extra kernel tells the host.
#ifdef __has_builtin
#if __has_builtin(__builtin_nontemporal_store)
#define STORE(to, value) __builtin_nontemporal_store(value, &(to))
kernel void clsweep_has_non_temporal(void) {}
#endif
#endif
#ifndef STORE
#define STORE(to, value) (to) = (value)
#endif
