#include "base/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/base.h"

readable readable_bytes(int64_t bytes) {
    static const char *const UNITS[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (int64_t rest = bytes; rest >= 1024; rest /= 1024) {
        unit++;
    }
    const double value = ldexp((double)bytes, -10 * (int)unit);
    readable out;
    snprintf(out.s, sizeof out.s, "%.4g %s", value, UNITS[unit]);
    return out;
}

static int decimals_for_three_digits(double value) {
    // 9.996 rounds up to 10.0, which has one decimal less.
    return value >= 99.95 || value <= 0 ? 0 : MIN(9, 2 - (int)floor(log10(value / 0.9995)));
}

readable readable_time(int64_t ns) {
    readable out;
    if (ns < MICROSECOND) {
        snprintf(out.s, sizeof out.s, "%" PRId64 " ns", ns);
    } else if (ns >= 7200 * SECOND) {
        snprintf(out.s, sizeof out.s, "%.1f h", (double)ns / 3600e9);
    } else if (ns >= 120 * SECOND) {
        snprintf(out.s, sizeof out.s, "%d min %02d s", (int)(ns / SECOND / 60),
                 (int)(ns / SECOND % 60));
    } else {
        const int64_t unit = ns < MILLISECOND ? MICROSECOND : ns < SECOND ? MILLISECOND : SECOND;
        const char *const name = ns < MILLISECOND ? "us" : ns < SECOND ? "ms" : "s";
        const double value = (double)ns / (double)unit;
        snprintf(out.s, sizeof out.s, "%.*f %s", decimals_for_three_digits(value), value, name);
    }
    return out;
}

readable readable_rate(double value) {
    readable out;
    snprintf(out.s, sizeof out.s, "%.*f", decimals_for_three_digits(value), value);
    return out;
}
