#include "formats/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool push_digit(int64_t *number, int digit) {
    if (*number > (INT64_MAX - digit) / 10) {
        return false;
    }
    *number = *number * 10 + digit;
    return true;
}

// The length of the thousands separator at `at`, or 0.
static size_t separator_length(const char *at, char decimal_mark) {
    // No-break, narrow no-break and thin spaces, and the Swiss typographic apostrophe.
    static const char *const SEPARATORS[] = {".",      ",",      " ",      "'",
                                             "\u00a0", "\u202f", "\u2009", "\u2019"};
    for (size_t i = 0; *at != decimal_mark && i < COUNT_OF(SEPARATORS); i++) {
        const size_t length = strlen(SEPARATORS[i]);
        if (strncmp(at, SEPARATORS[i], length) == 0 && is_digit(at[length])) {
            return length;
        }
    }
    return 0;
}

// Reads the digits before the decimal mark. Returns where they end, or NULL for bad grouping.
static const char *read_integer_part(const char *at, char decimal_mark, int64_t *digits) {
    const char *const start = at;
    for (bool first = true;; first = false) {
        size_t run = 0;
        for (; is_digit(*at); at++, run++) {
            if (!push_digit(digits, *at - '0')) {
                return NULL;
            }
        }
        const size_t gap = separator_length(at, decimal_mark);
        if (gap == 0) {
            return first || run == 3 ? at : NULL;
        }
        // India groups by two, except in the last group.
        const bool two = run == 2 && *at == ',';
        if (first ? run < 1 || run > 3 || *start == '0' : run != 3 && !two) {
            return NULL;
        }
        at += gap;
    }
}

static const char *read_exponent(const char *at, number_reading *reading) {
    if ((*at != 'e' && *at != 'E') || !is_digit(at[1 + (at[1] == '+' || at[1] == '-')])) {
        return at;
    }
    char *end = NULL;
    const long exponent = strtol(at + 1, &end, 10);
    if (exponent < -99 || exponent > 99) {
        return at;
    }
    reading->exponent += (int)exponent;
    reading->scientific = true;
    return end;
}

static bool read_with(const char *spelling, char decimal_mark, number_reading *reading) {
    *reading = (number_reading){0};
    if (strpbrk(spelling, ".,")) {
        reading->decimal_mark = decimal_mark;
    }
    const char *at = read_integer_part(spelling, decimal_mark, &reading->digits);
    if (at && *at == decimal_mark && is_digit(at[1])) {
        // Decimals past 64 bits are beyond a double's precision too.
        bool room = true;
        for (at++; is_digit(*at); at++) {
            room = room && reading->exponent > -99 && push_digit(&reading->digits, *at - '0');
            reading->exponent -= room;
        }
    }
    if (!at || at == spelling) {
        return false;
    }
    at = read_exponent(at, reading);
    return at[strspn(at, " ")] == '\0';
}

size_t number_readings(const char *spelling, number_reading readings[2]) {
    spelling += strspn(spelling, " '+");
    const char *const mark = strpbrk(spelling, ".,");
    if (!mark) {
        return read_with(spelling, '.', readings);
    }
    const size_t count = read_with(spelling, *mark, readings);
    return count + (read_with(spelling, *mark == '.' ? ',' : '.', readings + count) &&
                    !readings[count].scientific);
}

double number_real(number_reading reading) {
    const double scale = pow(10, abs(reading.exponent));
    return reading.exponent < 0 ? (double)reading.digits / scale : (double)reading.digits * scale;
}

bool number_whole(number_reading reading, int64_t *whole) {
    *whole = reading.digits;
    for (int i = reading.exponent; i < 0; i++, *whole /= 10) {
        if (*whole % 10 != 0) {
            return false;
        }
    }
    return reading.exponent <= 0 || reading.digits == 0;
}
