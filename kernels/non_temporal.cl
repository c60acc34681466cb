// OpenCL C has no non-temporal store, but Clang does. Elsewhere, an extra kernel tells the host so.
#ifdef __has_builtin
#if __has_builtin(__builtin_nontemporal_store)
#define STORE(to, value) __builtin_nontemporal_store(value, &(to))
#endif
#endif
#ifndef STORE
#define STORE(to, value) (to) = (value)
kernel void clsweep_lacks_non_temporal(void) {}
#endif
