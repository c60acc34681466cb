#include "record/figure.h"

#include <math.h>
#include <string.h>

#include "base/units.h"

const char *const UNIT_NAMES[UNIT_COUNT] = {"GB/s", "GFLOP/s", "GOP/s", "ns"};
const char *const UNIT_QUANTITIES[UNIT_COUNT] = {"bandwidth", "arithmetic rate", "operation rate",
                                                 "time"};

figure_unit unit_named(const char *name) {
    figure_unit unit = 0;
    while (unit < UNIT_COUNT && strcasecmp(UNIT_NAMES[unit], name) != 0) {
        unit++;
    }
    return unit;
}

figure figure_derived(const result *row, figure_unit unit) {
    const double ns = row->median_ns > 0 ? (double)row->median_ns : NAN;
    const int64_t work = unit == UNIT_GB_PER_S ? row->bytes_moved : row->operations;
    if (work <= 0) {
        return (figure){ns, UNIT_NS};
    }
    return (figure){unit == UNIT_NS ? ns / (double)work : (double)work / ns, unit};
}

figure figure_of(const result *row) {
    const figure_unit unit = unit_named(row->unit);
    if (row->status != STATUS_OK) {
        return (figure){NAN, UNIT_NS};
    }
    if (unit != UNIT_COUNT && row->figure > 0) {
        return (figure){row->figure, unit};
    }
    return row->gb_per_s > 0 ? (figure){row->gb_per_s, UNIT_GB_PER_S}
                             : figure_derived(row, UNIT_NS);
}

figure figure_waited(const result *row) {
    figure f = figure_of(row);
    if (row->median_ns > 0 && row->wall_ns > row->median_ns) {
        const double slowdown = (double)row->wall_ns / (double)row->median_ns;
        f.value = figure_is_rate(f) ? f.value / slowdown : f.value * slowdown;
    }
    return f;
}

void figure_put(result *row, figure f) {
    row->figure = f.value;
    row->unit = figure_exists(f) ? UNIT_NAMES[f.unit] : "";
}

bool figure_exists(figure f) {
    return f.value > 0;
}

bool figure_is_rate(figure f) {
    return f.unit != UNIT_NS;
}

double figure_ratio(figure a, figure b) {
    return a.unit != b.unit ? NAN : figure_is_rate(a) ? a.value / b.value : b.value / a.value;
}

void figure_add(text *out, figure f) {
    if (figure_is_rate(f) || f.value < MICROSECOND) {
        text_printf(out, "%s %s", readable_rate(f.value).s, UNIT_NAMES[f.unit]);
    } else {
        text_add(out, readable_time(llround(fmin(f.value, 9e18))).s);
    }
}
