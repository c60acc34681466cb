// Half-precision floats on the host, for zero and normal values only.
#pragma once

#include "patterns/pattern.h"

// A float's exponent is biased by 112 more than a half's, and its fraction is 13 bits longer.
enum { HALF_SHIFT = 13, HALF_BIAS = 112 << 10, HALF_SIGN = 0x8000 };

// Of the low 16 bits.
static inline float half_value(uint32_t bits) {
    const uint32_t magnitude = bits & (HALF_SIGN - 1);
    const uint32_t widened = magnitude ? (magnitude + HALF_BIAS) << HALF_SHIFT : 0;
    return (float_bits){.bits = (bits & HALF_SIGN) << 16 | widened}.value;
}

// Rounds to nearest, and a tie to even.
static inline uint32_t half_bits(float value) {
    const uint32_t bits = (float_bits){.value = value}.bits;
    const uint32_t magnitude = bits & INT32_MAX;
    const uint32_t nudge = (1U << (HALF_SHIFT - 1)) - 1 + (magnitude >> HALF_SHIFT & 1);
    const uint32_t narrowed = magnitude ? ((magnitude + nudge) >> HALF_SHIFT) - HALF_BIAS : 0;
    return (bits >> 16 & HALF_SIGN) | narrowed;
}

// x * factor + addend, for both halves of a word.
static inline uint32_t halves_multiply_add(uint32_t x, float factor, uint32_t addend) {
    return half_bits(half_value(x) * factor + half_value(addend)) |
           half_bits(half_value(x >> 16) * factor + half_value(addend >> 16)) << 16;
}
