// Numbers as spreadsheets spell them: either decimal mark, grouped thousands, exponents.
#pragma once

#include "base/base.h"

// One way to read a spelling: digits * 10^exponent.
typedef struct {
    int64_t digits;
    int exponent;
    bool scientific;
    char decimal_mark; // '.' or ',' if this reading depends on it, else 0
} number_reading;

// Every way to read `spelling` as a number that is not negative: none, one, or two for the likes
// of 1.234 and 1,234. Of two, the first takes the mark as decimal and the second as grouping.
size_t number_readings(const char *spelling, number_reading readings[2]);

double number_real(number_reading reading);

// False for a fraction, for a number past 64 bits, and for 1.07E+09, which has lost digits.
bool number_whole(number_reading reading, int64_t *whole);
