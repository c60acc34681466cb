#include <math.h>
#include <string.h>

#include "base/units.h"
#include "summary/answers.h"

// A mapping is no route: its rows leave out the host's own copy into or out of the mapped memory.
#define OUTWARD "write staged-write"
#define INWARD "read staged-read"

static bool same_route(const result *a, const result *b) {
    return b && strcmp(a->variant, b->variant) == 0 && strcmp(a->memory, b->memory) == 0;
}

// By the host's clock, the only one that sees all of every route. The route so far stays the
// fastest until another leads by more than noise.
static const result *fastest_route(const findings *found, const query *rows, const result *so_far) {
    const result *fastest = NULL;
    double least_ns = INFINITY;
    const result *row = NULL;
    for (size_t cursor = 0; (row = findings_next(found, rows, &cursor));) {
        const double ns = (double)row->wall_ns * (same_route(row, so_far) ? 0.9 : 1);
        fastest = ns < least_ns ? row : fastest;
        least_ns = fmin(ns, least_ns);
    }
    return fastest;
}

static void answer_routes(const answer *self, const findings *found, text *out) {
    const result *last = NULL;
    query at = self->rows;
    for (const result *size = NULL; (size = findings_next_size(found, self->rows, size));) {
        at.bytes = size->bytes;
        const result *const row = fastest_route(found, &at, last);
        if (!same_route(row, last)) {
            text_printf(out, "%s%s %s", last ? "" : self->title, last ? "," : ":", row->variant);
            if (!at.memory) {
                text_printf(out, " (%s)", row->memory);
            }
            text_printf(out, " from %s", readable_bytes(row->bytes).s);
        }
        last = row;
    }
    if (last) {
        text_add(out, "; ");
        figure_add(out, figure_waited(last));
        text_printf(out, " at %s\n", readable_bytes(last->bytes).s);
    }
}

static void answer_mapping(const answer *self, const findings *found, text *out) {
    const result *const best = findings_best(found, &self->rows);
    if (best && result_has_note(best, "zero-copy")) {
        text_printf(out, "%s: zero-copy\n", self->title);
    } else {
        answer_best(self, found, out);
    }
}

static const answer CLOSING[] = {
    {answer_routes, "Fastest route to the device", {.variants = OUTWARD}},
    {answer_routes, "Fastest route back", {.variants = INWARD}},
    {answer_routes, "Out of pageable memory", {.variants = OUTWARD, .memory = "pageable"}},
    {answer_routes, "Into pageable memory", {.variants = INWARD, .memory = "pageable"}},
    {answer_mapping, "Unmapping, without the host's writes", {.variants = "map-write"}},
    {answer_mapping, "Mapping, without the host's reads", {.variants = "map-read"}},
    {answer_best, "Both directions at once", {.variants = "duplex"}},
    {answer_best, "Copy within the device", {.variants = "copy"}},
    {0},
};

static const summary_line LINES[] = {
    {"to-device",
     500,
     {.variants = OUTWARD},
     {{"pageable", {.variants = "write", .memory = "pageable"}},
      {"staged", {.variants = "staged-write"}}},
     .crosses_bus = true},
    {"from-device",
     510,
     {.variants = INWARD},
     {{"pageable", {.variants = "read", .memory = "pageable"}},
      {"staged", {.variants = "staged-read"}}},
     .crosses_bus = true},
    {0},
};

const answers transfer_answers = {CLOSING, LINES, .always_curves = true};
