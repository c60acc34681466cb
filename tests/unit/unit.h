// cmocka, and the seeded numbers that property tests draw from.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// A number below `limit`. The sequence is the same on every run.
static inline uint64_t draw(uint64_t limit) {
    static uint64_t state = 20260101;
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (state ^ (state >> 29)) % limit;
}
