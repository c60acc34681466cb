#include "compare/cause.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// A card's clock moves in steps of about 1%.
#define LOWER_CLOCK 0.97

// In lanes of the first generation, or 0 for a link that is not told.
static double link_speed(const char *link) {
    char *end = NULL;
    const long generation = strncasecmp(link, "pcie", 4) == 0 ? strtol(link + 4, &end, 10) : 0;
    return generation > 0 && generation < 100 && (*end == 'x' || *end == 'X')
               ? ldexp(strtod(end + 1, NULL), (int)generation - 1)
               : 0;
}

static bool crosses_the_bus(const result *row) {
    return (*row->memory && strcmp(row->memory, "device") != 0) ||
           strncmp(row->variant, "map-", 4) == 0;
}

static void add_thousands(text *out, int64_t number) {
    if (number >= 1000) {
        text_printf(out, "%" PRId64 ",%03" PRId64, number / 1000, number % 1000);
    } else {
        text_printf(out, "%" PRId64, number);
    }
}

void add_cause(text *out, const comparison *c, const entry *e) {
    if (!(e->ratio < 1 - c->settings->threshold_percent / 100)) {
        return;
    }
    const result own = measurement_row(e->best);
    const result other = measurement_row(e->against);
    const bool throttled = result_has_note(&own, "throttled");
    if (crosses_the_bus(&own) && link_speed(own.link) > 0 &&
        link_speed(own.link) < link_speed(other.link)) {
        text_add_line(out, own.link);
        text_add(out, ", against ");
        text_add_line(out, other.link);
    } else if (strcmp(own.device, other.device) == 0 && own.measured_mhz > 0 &&
               (double)own.measured_mhz < LOWER_CLOCK * (double)other.measured_mhz) {
        text_add(out, "ran at ");
        add_thousands(out, own.measured_mhz);
        text_add(out, " MHz, against ");
        add_thousands(out, other.measured_mhz);
        text_add(out, throttled ? " (throttled)" : "");
    } else if (throttled && !result_has_note(&other, "throttled")) {
        text_add(out, "throttled");
    }
}
