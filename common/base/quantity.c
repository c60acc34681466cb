#include "base/quantity.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// 0 when `suffix` is no unit.
static int64_t unit_of(const char *suffix) {
    static const char PREFIXES[] = "KMGT";
    if (!*suffix || strcasecmp(suffix, "B") == 0) {
        return 1;
    }
    const char *const prefix = strchr(PREFIXES, toupper((unsigned char)*suffix));
    const bool decimal = strcasecmp(suffix + 1, "B") == 0;
    if (!prefix || (suffix[1] && !decimal && strcasecmp(suffix + 1, "iB") != 0)) {
        return 0;
    }
    int64_t unit = 1;
    for (const char *at = PREFIXES; at <= prefix; at++) {
        unit *= decimal ? 1000 : 1024;
    }
    return unit;
}

// whole + fraction / scale, kept in integers so that nothing is rounded.
typedef struct {
    int64_t whole, fraction, scale;
} decimal;

// Returns what follows the number, or NULL.
static const char *read_decimal(const char *at, decimal *number) {
    char *end = NULL;
    errno = 0;
    *number = (decimal){.whole = strtoll(at, &end, 10), .scale = 1};
    if (!isdigit((unsigned char)*at) || errno != 0) {
        return NULL;
    }
    if (end[0] == '.' && isdigit((unsigned char)end[1])) {
        for (end++; isdigit((unsigned char)*end) && number->scale < 1000000; end++) {
            number->fraction = 10 * number->fraction + (*end - '0');
            number->scale *= 10;
        }
    }
    return end;
}

static bool parse_hexadecimal(const char *digits, int64_t *value) {
    errno = 0;
    *value = strtoll(digits, NULL, 16);
    return *digits && !digits[strspn(digits, "0123456789abcdefABCDEF")] && errno == 0;
}

bool number_parse(const char *string, int64_t *value) {
    if (strncasecmp(string, "0x", 2) == 0) {
        return parse_hexadecimal(string + 2, value);
    }
    const bool negative = *string == '-';
    decimal number;
    const char *const suffix = read_decimal(string + negative, &number);
    const int64_t unit = suffix ? unit_of(suffix + (suffix[0] == ' ' && suffix[1])) : 0;
    if (unit == 0 || number.fraction * unit % number.scale != 0 ||
        __builtin_mul_overflow(number.whole, unit, value) ||
        __builtin_add_overflow(*value, number.fraction * unit / number.scale, value)) {
        return false;
    }
    *value = negative ? -*value : *value;
    return true;
}

void number_add_exact(text *out, int64_t value) {
    static const char *const SUFFIXES[] = {"", "K", "M", "G", "T"};
    size_t unit = 0;
    for (; value > 0 && value % 1024 == 0 && unit + 1 < COUNT_OF(SUFFIXES); value /= 1024) {
        unit++;
    }
    text_printf(out, "%" PRId64 "%s", value, SUFFIXES[unit]);
}

bool percent_parse(const char *string, double *percent) {
    decimal number;
    const char *const rest = read_decimal(string, &number);
    *percent = (double)number.whole + (double)number.fraction / (double)number.scale;
    return rest && strcmp(rest, "%") == 0;
}
