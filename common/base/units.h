// Figures as people read them. Each function returns its text by value, so a call can stand in a
// printf argument: printf("%s", readable_bytes(n).s).
#pragma once

#include <stdint.h>

typedef struct {
    char s[40];
} readable;

readable readable_bytes(int64_t bytes); // "64 MiB", "1.5 GiB", "1001 B"
readable readable_time(int64_t ns);     // "840 ns", "12.3 ms", "2 min 05 s"
readable readable_rate(double value);   // "4583", "45.1", "0.0123"
